import * as z from 'zod'

export const bandsSchema = z.record(z.string(), z.unknown())
export const drapeCheckSchema = z.record(z.string(), z.unknown())

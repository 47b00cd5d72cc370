import * as z from 'zod'

export const mdSchema = z.record(z.string(), z.unknown())

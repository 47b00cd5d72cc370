/** Reads GarmentCode's body measurements, which are YAML, in centimetres. */
import { parse } from 'yaml'
import * as z from 'zod'
import { InputError, toProblem } from '../../../../shared/errors'
import { readForm } from '../read-form'

const centimetres = z
  .number()
  .min(1)
  .max(400)
  .transform((value) => value / 100)
const KEYS = [
  'height',
  'head_l',
  'waist_line',
  'hips_line',
  'bust_line',
  'bust',
  'waist',
  'hips',
  'leg_circ',
  'shoulder_w',
  'arm_length',
] as const
const measurementsSchema = z.object({ body: z.looseRecord(z.enum(KEYS), centimetres) })

/** The measurements of the body that a specification was cut for, in metres, under GarmentCode's names. */
export type CutFor = Record<(typeof KEYS)[number], number>

export function readMeasurements(text: string, file: string): CutFor {
  const fix = "Choose one of GarmentCode's body measurement files, such as mean_all.yaml."
  let value: unknown
  try {
    value = parse(text)
  } catch (error) {
    throw new InputError({ file, message: `The file is not YAML: ${toProblem(error).message.split('\n')[0]}`, fix })
  }
  const { body } = readForm(measurementsSchema, value, file, [], fix)
  if (body.bust_line < body.waist_line && body.head_l + body.waist_line + body.hips_line < body.height) return body
  throw new InputError({ file, place: 'body', message: 'The bust, waist and hips are not in that order.', fix })
}

import type { Config } from '../../../shared/config/schema'
import { InputError } from '../../../shared/errors'

/** Hand-painted weights stand in for the whole skin stage, which is also the one that lays swinging cloth's chains. */
export function requireNoSwing({ parts }: Config, configPath: string, otherwise: string): void {
  const name = Object.keys(parts).find((part) => parts[part].swing)
  if (name === undefined) return
  throw new InputError({
    file: configPath,
    place: `parts.${name}.swing`,
    message: `${name} swings, so the garment's weights cannot be edited by hand.`,
    fix: `Turn its swing off, or ${otherwise}.`,
  })
}

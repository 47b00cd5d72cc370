/** Options and argument parsers that several commands share. */
import { InvalidArgumentError, Option } from 'commander'

export const workspaceOption = (): Option =>
  new Option('--workspace <dir>', 'the folder that holds configs/ and work/ (default: found from the config)')

export const gameOption = (): Option => new Option('--game <dir>', "the game's repo (default: GARMENT_GAME, or found)")

/** Limits a value to a list, in any letter case. */
export function oneOf<T extends string>(choices: readonly T[]): (text: string) => T {
  return (text) => {
    const choice = choices.find((candidate) => candidate === text.toLowerCase())
    if (!choice) throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`)
    return choice
  }
}

export function amount(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError('Give a number that is not negative, such as 1.5.')
  return Number(text)
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`Give a whole number from ${least} up.`)
    return Number(text)
  }
}

/** Collects the values of an option that may be given several times. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text]
}

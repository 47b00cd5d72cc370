/** What all the wardrobe's commands share. */
import { resolve } from 'node:path'
import { type Command, InvalidArgumentError } from 'commander'
import { CATEGORIES, type Category, categoryOf } from '../../shared/wardrobe/categories'
import type { TryOnProgress } from '../../shared/wardrobe/requests'
import type { WardrobeJobs } from '../../wardrobe/wardrobe'
import type { CallOptions } from '../../worker/engine-worker'
import { wardrobeOn } from '../../worker/wardrobe-client'
import { interruptSignal } from '../interrupt'
import { plain, printJson, terminal } from '../print'
import { sharedWorker } from '../shared-worker'

export interface Common {
  store?: string
  user?: string
  profile?: string
  json?: boolean
}

export function wardrobeCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .option('--store <dir>', "the wardrobe's folder (default: the app's own)")
    .option('--user <id>', 'whose profiles these are (default: local)')
    .option('--json', 'print the records')
}

export function profileCommand(parent: Command, name: string, description: string): Command {
  return wardrobeCommand(parent, name, description).option(
    '--profile <name>',
    'its name or id (default: the active profile)',
  )
}

let signal: AbortSignal | undefined

type Input<Name extends keyof WardrobeJobs> = Parameters<WardrobeJobs[Name]>[0]
type Result<Name extends keyof WardrobeJobs> = Promise<Awaited<ReturnType<WardrobeJobs[Name]>>>
type Wardrobe = {
  [Name in keyof WardrobeJobs]: (input: Input<Name>, options: CallOptions<TryOnProgress>) => Result<Name>
}

/** Runs a job of the wardrobe in the store, and for the profile, that the command line names. */
export function act<Name extends keyof WardrobeJobs>(options: Common, name: Name, input: Input<Name>): Result<Name> {
  signal ??= interruptSignal()
  const emit = ({ view, attempt, stage }: TryOnProgress): void => {
    if (!options.json) terminal.transient?.(`  ${view}, attempt ${attempt}: ${stage}`)
  }
  const session = { folder: options.store && resolve(options.store), userId: options.user }
  const wardrobe: Wardrobe = wardrobeOn(sharedWorker(), session)
  return wardrobe[name]({ profile: options.profile, ...input }, { emit, signal })
}

export function print(options: Common, records: unknown, lines: string[]): void {
  if (options.json) printJson(records)
  else for (const line of lines) terminal.line(plain(line))
}

export function category(text: string): Category {
  const found = categoryOf(text)
  if (!found) throw new InvalidArgumentError(`Choose from ${CATEGORIES.join(', ')}.`)
  return found
}

/** Makes the parser of an option that may be given several times, or once with commas. */
export function listOf<Value>(parse: (text: string) => Value): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [
    ...earlier,
    ...text
      .split(',')
      .map((word) => word.trim())
      .filter(Boolean)
      .map(parse),
  ]
}

export const lowerCase = (text: string): string => text.toLowerCase()

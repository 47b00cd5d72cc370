/** What all the wardrobe's commands share. */
import { resolve } from 'node:path'
import { type Command, InvalidArgumentError } from 'commander'
import { CATEGORIES, type Category, categoryOf } from '../../shared/wardrobe/categories'
import type { TryOnProgress } from '../../shared/wardrobe/requests'
import type { ActionInput, ActionName, ActionResult, job } from '../../wardrobe/wardrobe'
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

export function act<Name extends ActionName>(
  options: Common,
  name: Name,
  input: ActionInput<Name>,
): Promise<ActionResult<Name>> {
  signal ??= interruptSignal()
  const emit = ({ view, attempt, stage }: TryOnProgress): void => {
    if (!options.json) terminal.transient?.(`  ${view}, attempt ${attempt}: ${stage}`)
  }
  const call = {
    name,
    input: { profile: options.profile, ...input },
    folder: options.store && resolve(options.store),
    userId: options.user,
  }
  return sharedWorker().call<typeof job>('wardrobe', call, { emit, signal }) as Promise<ActionResult<Name>>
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

/** For an option that may be given several times, or once with commas. */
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

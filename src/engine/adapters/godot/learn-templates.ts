/** Works out the form of the catalogue's `Add` line and `BaseDirFor` case from those that the game already has. */
import { type CatalogSource, catalogAdds, folderCases, USUAL_SLOTS } from './catalog-source'
import { accepts, type Call, listAt, type Parameter } from './csharp-calls'

export interface Learnt {
  template: string
  /** Sentences on the parts of the template that the catalogue did not explain. */
  guesses: string[]
}

type Role = 'id' | 'name' | 'set' | 'slot' | 'gender' | 'file' | 'path' | 'dir'

/**
 * The words in a parameter's name that show its role. They are tried in order, so that `setId` is a set and `fileName`
 * a file.
 */
const ROLE_WORDS: [Role, RegExp][] = [
  ['gender', /\b(gender|sex|female|male)\b/],
  ['slot', /\bslot\b/],
  ['dir', /\b(dir|directory|folder)\b/],
  ['path', /^((glb|mesh|model|scene|res|resource|asset) )?path$/],
  ['file', /^((glb|mesh|model) )?(file|filename|file name|glb)$|^(mesh|model)$/],
  ['set', /\bset\b/],
  ['id', /^((item|outfit|garment) )?(id|key)$/],
  ['name', /^((display|item) )?(name|label|title)$|^display$/],
]
const STRING = /^@?"((?:[^"\\]|\\.)*)"$/
const ENUM_MEMBER = /^((?:\w+\.)+)(\w+)$/
const NAMED = /^(\w+)\s*(?::|=(?![=>]))\s*/
const CONSTRUCTOR = /^new\b[\w\s.]*(?=[({])/

/** What is known while the arguments of an example call are given their roles. */
interface Knowledge {
  slots: string[]
  sets: string[]
  /** The roles that earlier arguments took. */
  taken: Set<Role>
  guesses: string[]
}

/** Works out the template of an `Add` line. Returns undefined if the catalogue neither declares nor calls `Add`. */
export function learnAdd(source: CatalogSource): Learnt | undefined {
  const { declarations, calls } = catalogAdds(source)
  const example = typicalCall(
    calls.filter(({ args }) => declarations.length === 0 || declarations.some((one) => accepts(one, args.length))),
  )
  const parameters = declarations.find((one) => !example || accepts(one, example.args.length))
  if (!example && !parameters) return undefined
  const known: Knowledge = {
    slots: [...(source.slots ?? []), ...USUAL_SLOTS].map((slot) => slot.toLowerCase()),
    sets: folderCases(source).map(({ set }) => set.toLowerCase()),
    taken: new Set(),
    guesses: [],
  }
  const args = example
    ? example.args.map((arg, index) => fromExample(arg, parameters?.[index], known))
    : (parameters ?? []).filter(({ isOptional }) => !isOptional).map((parameter) => fromParameter(parameter, known))
  return { template: `${example?.receiver ?? ''}Add(${args.join(', ')});`, guesses: known.guesses }
}

/** Picks the last call among those with the commonest number of arguments. */
function typicalCall(calls: Call[]): Call | undefined {
  const counts = new Map<number, number>()
  for (const { args } of calls) counts.set(args.length, (counts.get(args.length) ?? 0) + 1)
  const most = Math.max(...counts.values())
  return calls.findLast(({ args }) => counts.get(args.length) === most)
}

function roleOfName(name = ''): Role | undefined {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase()
    .trim()
  return ROLE_WORDS.find(([, pattern]) => pattern.test(words))?.[0]
}

/** The placeholder for a role, in the letter case of the example's value. */
function cased(role: Role, example: string): string {
  const name = role === 'gender' ? 'gender_word' : role
  const isLower =
    ['set', 'slot', 'gender'].includes(role) && example !== example.toUpperCase() && example === example.toLowerCase()
  return `{${name}${isLower ? '_lower' : ''}}`
}

function roleOfWord(word: string, { slots, sets, taken }: Knowledge): Role | undefined {
  if (/^(fe)?male$/i.test(word)) return 'gender'
  if (slots.includes(word.toLowerCase()) && !taken.has('slot')) return 'slot'
  return sets.includes(word.toLowerCase()) && !taken.has('set') ? 'set' : undefined
}

function fromExample(arg: string, parameter: Parameter | undefined, known: Knowledge): string {
  const named = NAMED.exec(arg)
  if (named) {
    const own = { type: '', name: named[1], isOptional: false, isRest: false }
    return named[0] + fromExample(arg.slice(named[0].length), own, known)
  }
  const head = CONSTRUCTOR.exec(arg)?.[0] ?? ''
  const inner = head ? listAt(arg, head.length) : undefined
  if (inner?.end === arg.length && inner.items.some((item) => item.includes('"'))) {
    const items = inner.items.map((item) => fromExample(item, undefined, known)).join(', ')
    return arg[head.length] === '(' ? `${head}(${items})` : `${head}{ ${items} }`
  }
  const found = placeholderFor(arg, parameter?.name, known)
  if (found) known.taken.add(found.role)
  else
    known.guesses.push(`${parameter?.name ?? 'An argument'} is copied from another item: ${arg.replace(/\s+/g, ' ')}.`)
  return found?.text ?? arg
}

function placeholderFor(
  arg: string,
  name: string | undefined,
  known: Knowledge,
): { role: Role; text: string } | undefined {
  const byName = roleOfName(name)
  const text = STRING.exec(arg)?.[1]
  if (text !== undefined) {
    const role = roleOfString(text, name, known)
    return role && { role, text: `"${role === 'file' && !/\.gl(b|tf)$/i.test(text) ? '{stem}' : cased(role, text)}"` }
  }
  const [, type, member] = ENUM_MEMBER.exec(arg) ?? []
  const role =
    byName ?? (type && !/^\d/.test(type) ? (roleOfName(type.slice(0, -1)) ?? roleOfWord(member, known)) : undefined)
  if (type && role === 'set') return { role, text: `${type}{set_identifier}` }
  if (type && (role === 'slot' || role === 'gender')) return { role, text: type + cased(role, member) }
  if (role === 'gender' && /^[01]$/.test(arg)) return { role, text: '{gender_index}' }
  if (role === 'gender' && /^(true|false)$/.test(arg)) return { role, text: genderFlag(name) }
  if (name !== undefined || !/^[01]$/.test(arg) || known.taken.has('gender')) return undefined
  known.guesses.push('The number is taken for the gender: 0 is male and 1 is female.')
  return { role: 'gender', text: '{gender_index}' }
}

const genderFlag = (name = ''): string => (/female/i.test(name) ? '{is_female}' : '{is_male}')

function roleOfString(text: string, name: string | undefined, known: Knowledge): Role | undefined {
  if (/\.gl(b|tf)$/i.test(text)) {
    if (text.startsWith('res://')) return 'path'
    if (text.includes('/')) known.guesses.push(`The other items name a folder before the file, as in "${text}".`)
    return 'file'
  }
  const role = roleOfName(name) ?? (name === undefined || known.taken.has('name') ? roleOfWord(text, known) : undefined)
  if (role || name !== undefined) return role
  if (!known.taken.has('id') && !/\s/.test(text)) return 'id'
  if (known.taken.has('name') || text.includes('/')) return undefined
  known.guesses.push(`The text in the place of "${text}" is taken for the name that players see.`)
  return 'name'
}

function fromParameter({ type, name }: Parameter, known: Knowledge): string {
  const role = roleOfName(name) ?? roleOfName(type)
  if (role && /^string\??$/i.test(type)) return `"${cased(role, '')}"`
  if (role === 'gender' && type === 'int') return '{gender_index}'
  if (role === 'gender' && type === 'bool') return genderFlag(name)
  if (/^\p{Lu}[\w.]*$/u.test(type) && role === 'set') return `${type}.{set_identifier}`
  if (/^\p{Lu}[\w.]*$/u.test(type) && (role === 'slot' || role === 'gender')) return `${type}.${cased(role, '')}`
  known.guesses.push(`${name} has no example to follow, and is left as default.`)
  return 'default'
}

/** Works out the template of a `BaseDirFor` case. Returns undefined if no case gives a set's `res://` folder. */
export function learnBaseDir(source: CatalogSource): Learnt | undefined {
  const example = folderCases(source).at(-1)
  if (!example) return undefined
  const { text, label, set, folder } = example
  const ours = label.startsWith('"') ? `"${cased('set', set)}"` : `${label.slice(0, -set.length)}{set_identifier}`
  const template = text.replace(`"${folder}"`, `"{dir}${folder.endsWith('/') ? '/' : ''}"`).replace(label, () => ours)
  return { template, guesses: [] }
}

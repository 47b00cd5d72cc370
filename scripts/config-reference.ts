/** The key reference of `docs/config.md`, from the schema. `npx vitest run test/docs -u` rewrites the page. */
import { isObject } from '../src/shared/config/json'
import { PROFILE_KEYS, QC_PROFILES } from '../src/shared/config/qc'
import { configShape, describeShape, isRange, type Shape } from '../src/shared/config/shape'

const code = (value: unknown): string => `\`${JSON.stringify(value).replaceAll(',', ', ')}\``
const cell = (text: string): string => text.replace(/[|*<]/g, '\\$&')

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

/** The block of keys under a key, and how a path into it is written. */
function blockOf(shape: Shape, path: string): [Record<string, Shape>, string] | undefined {
  if (shape.kind === 'object') return [shape.keys, path]
  if (shape.kind === 'record') return blockOf(shape.item, `${path}.<name>`)
  return shape.kind === 'list' ? blockOf(shape.item, `${path}[]`) : undefined
}

function takes(shape: Shape): string {
  if (shape.path) return shape.kind === 'text' ? 'a path' : 'one path or several'
  if (isRange(shape)) return 'a range'
  return blockOf(shape, '') ? 'a block' : describeShape(shape)
}

function row([key, shape]: [string, Shape]): string[] {
  const hasDefault = shape.default !== undefined && !isObject(shape.default)
  const fallback = hasDefault ? code(shape.default) : shape.required && key !== 'name' ? 'required' : ''
  return [
    `\`${key}\``,
    cell(takes(shape) + (shape.unit ? ` (${shape.unit})` : '')),
    fallback,
    cell(shape.description ?? ''),
  ]
}

function sections(keys: Record<string, Shape>, path: string): string[] {
  const entries = Object.entries(keys)
  const own = `### ${path ? `\`${path}\`` : 'Top level'}\n\n${table(['Key', 'Takes', 'Default', 'Meaning'], entries.map(row))}`
  // A profile's keys are in the table of QC modes.
  const blocks = path === 'qc' ? [] : entries.map(([key, shape]) => blockOf(shape, path ? `${path}.${key}` : key))
  return [own, ...blocks.flatMap((block) => (block ? sections(...block) : []))]
}

const GENERATED: Record<string, () => string> = {
  modes: () =>
    table(
      ['Key', 'Light', 'Deep'],
      PROFILE_KEYS.map((key) => [`\`${key}\``, code(QC_PROFILES[key].light), code(QC_PROFILES[key].deep)]),
    ),
  keys: () => sections(blockOf(configShape, '')?.[0] ?? {}, '').join('\n\n'),
}

/** The page with everything between each `<!-- generated: name -->` and `<!-- end -->` made anew. */
export function withCurrentReference(page: string): string {
  return page.replace(
    /<!-- generated: (\w+) -->[\s\S]*?<!-- end -->/g,
    (_old, name: string) => `<!-- generated: ${name} -->\n${GENERATED[name]()}\n<!-- end -->`,
  )
}

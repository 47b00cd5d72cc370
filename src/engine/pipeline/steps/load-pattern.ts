import { readFileSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isOurForm, isTemplateName, type MdConfig, TEMPLATE_NAMES } from '../../../shared/config/md'
import { TEMPLATE_PARAMS } from '../../../shared/config/pattern-forms'
import { counted } from '../../../shared/counted'
import { InputError } from '../../../shared/errors'
import { LIMITS } from '../../../shared/limits'
import type { Pattern, PatternFault } from '../../../shared/pattern'
import { checkPattern } from '../../cloth/pattern/check-pattern'
import type { CutFor } from '../../cloth/pattern/garment-code/measurements'
import { readSpecification } from '../../cloth/pattern/garment-code/read-specification'
import { requireParamsOnBody } from '../../cloth/pattern/heights'
import { type Measures, measuresOf } from '../../cloth/pattern/measure'
import { readForm } from '../../cloth/pattern/read-form'
import { draftTemplate } from '../../cloth/pattern/templates'
import { readWritten } from '../../cloth/pattern/written'
import { fileInAnyCase } from '../../io/files/any-case'
import { errorCode } from '../../io/files/file-error'
import { decodeText } from '../../io/files/text'
import type { StepContext } from '../../project/work/step-context'

type PatternContext = Pick<StepContext, 'configPath' | 'body' | 'dependOn'> & {
  config: Pick<StepContext['config'], 'md' | 'body'>
}

const FORMS = ['template', 'pattern', 'panels'] as const
/** For each form of pattern, the key that only that form reads. */
const COMPANIONS = { template: 'params', pattern: 'pattern_scale', panels: 'seams' } as const

/** The config's pattern, placed round its body and checked. */
export async function loadPattern(context: PatternContext): Promise<Pattern> {
  const pattern = await readPattern(context)
  refuseFaults(checkPattern(pattern), context)
  return pattern
}

export function refuseFaults([fault, ...others]: PatternFault[], context: PatternContext): void {
  if (!fault) return
  const more = others.length > 0 ? `The pattern has ${counted(others.length, 'more fault')}.` : ''
  const fix = [fault.fix, more].filter(Boolean).join(' ') || undefined
  throw new InputError({ file: patternFile(context), place: fault.place, message: fault.message, fix })
}

/** The file that holds the pattern's panels. */
export function patternFile({ config, configPath }: PatternContext): string {
  return typeof config.md?.pattern === 'string' ? config.md.pattern : configPath
}

/** Reads the pattern as `loadPattern` does, but without the checks, so that a faulty pattern can still be drawn. */
export async function readPattern(context: PatternContext): Promise<Pattern> {
  const { config, configPath } = context
  const md = config.md ?? {}
  requireOneForm(md, configPath)
  const body = measuresOf(await context.body(), config.body)
  if (isTemplateName(md.template)) {
    const schema = TEMPLATE_PARAMS[md.template]
    const fix = `The ${md.template} template takes ${Object.keys(schema.shape).join(', ')}. Lengths are metres.`
    const params = readForm<Record<string, number | undefined>>(
      schema,
      md.params ?? {},
      configPath,
      ['md', 'params'],
      fix,
    )
    requireParamsOnBody(params, body, configPath)
    return draftTemplate(md.template, body, params)
  }
  if (typeof md.pattern !== 'string') return readWritten(md, body, configPath)
  if (md.pattern === '')
    throw new InputError({ file: configPath, place: 'md.pattern', message: 'No specification is chosen.' })
  context.dependOn(md.pattern)
  const measurements = md.pattern_scale === undefined ? measurementsBeside(md.pattern, context.dependOn) : undefined
  if (!measurements) return loadSpecification(md.pattern, body, md.pattern_scale)
  const { readMeasurements } = await import('../../cloth/pattern/garment-code/measurements')
  const pattern = loadSpecification(md.pattern, body, readMeasurements(readText(measurements), measurements))
  const graded = `The pattern was graded to this body from the one in ${basename(measurements)}.`
  return { ...pattern, notes: [graded, ...(pattern.notes ?? [])] }
}

export function loadSpecification(path: string, body: Measures, size?: number | CutFor): Pattern {
  return readSpecification(readText(path), path, body, size)
}

/** GarmentCode saves the body's measurements beside a specification, under one of two names. */
function measurementsBeside(specification: string, dependOn: (path: string) => void): string | undefined {
  const stem = basename(specification).replace(/(_?specification)?\.json$/i, '')
  for (const name of [`${stem}_body_measurements.yaml`, 'body_measurements.yaml']) {
    const wanted = join(dirname(specification), name)
    const found = fileInAnyCase(wanted)
    dependOn(found ?? wanted)
    if (found) return found
  }
  return undefined
}

/** A warning for each key that belongs to another form than the one given. */
export function unreadKeys(md: MdConfig): string[] {
  return FORMS.filter((form) => md[form] === undefined && md[COMPANIONS[form]] !== undefined).map(
    (form) => `md.${COMPANIONS[form]} has no effect without md.${form}.`,
  )
}

function requireOneForm(md: MdConfig, file: string): void {
  const given = FORMS.filter((key) => md[key] !== undefined)
  if (given.length > 1) {
    const fix = 'Keep one. To drop one that a parent config gives, set it to null.'
    throw new InputError({ file, place: 'md', message: `The block gives both "${given[0]}" and "${given[1]}".`, fix })
  }
  if (isOurForm(md)) return
  if (given[0] === 'template') {
    const message = `There is no template named ${JSON.stringify(md.template)}.`
    throw new InputError({ file, place: 'md.template', message, fix: `Choose from ${TEMPLATE_NAMES.join(', ')}.` })
  }
  throw new InputError({
    file,
    place: 'md',
    message: 'The config has no pattern in a form that Garment Studio reads.',
    fix: 'Give "template", "pattern", or "panels" that each have an "outline". A block for the studio\'s draft_garment.py needs "backend": "md".',
  })
}

function readText(file: string): string {
  try {
    const stats = statSync(file)
    if (stats.isFile() && stats.size <= LIMITS.configBytes) return decodeText(readFileSync(file))
  } catch (error) {
    const isMissing = errorCode(error) === 'ENOENT'
    const message = isMissing ? 'There is no such pattern.' : `The pattern cannot be read (${errorCode(error)}).`
    throw new InputError({ file, message, fix: 'Check md.pattern.' })
  }
  const message = `A pattern is a JSON file of at most ${LIMITS.configBytes / 1024 ** 2} MB.`
  throw new InputError({ file, message, fix: 'Check md.pattern.' })
}

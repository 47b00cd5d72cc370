/** Faults that show only against a config's inputs: a bone that the body lacks, or an island that the source lacks. */
import type { Finding } from '../../../shared/config/finding'
import { formatPath, type KeyPath } from '../../../shared/config/json'
import type { Config } from '../../../shared/config/schema'
import { InputError } from '../../../shared/errors'
import { loadBodyOf } from '../../adapters/sources/body-cache'
import { islandsOf } from '../../cloth/census/take-census'
import { facesOfParts } from '../../cloth/prepare/part-map'
import { partRules } from '../../cloth/skin/part-rules'
import { didYouMean } from '../../core/names/nearest'
import { composeConfig, type ResolveRequest } from '../../project/config/compose'
import { CONFIG_RULES } from '../../project/config/engine-rules'
import { currentSource } from './placed-source'

/** Runs the checks that the stages would, and reads only the inputs that the config's keys can be wrong about. */
export async function inputFindings(request: ResolveRequest): Promise<Finding[]> {
  const { config, engine } = (await composeConfig(request).catch(() => undefined)) ?? {}
  if (!config || !engine || !CONFIG_RULES[engine].checksInputs) return []
  return [...(await boneFindings(config)), ...(await islandFindings(config))]
}

async function boneFindings({ body, character, parts }: Config): Promise<Finding[]> {
  const naming = Object.entries(parts).filter(
    ([, { weights, exclude_bones }]) => weights.startsWith('rigid:') || exclude_bones.length > 0,
  )
  if (naming.length === 0 && !character?.bones) return []
  // A body that cannot be read is reported at its own field, or by the 3D view.
  const loaded = await loadBodyOf({ body, character })
    .catch(() => loadBodyOf({ body }))
    .catch(() => undefined)
  if (!loaded) return []
  const { rig } = loaded.body
  const names = rig.joints.map((node) => rig.names[node])
  const unknown = Object.entries(character?.bones ?? {}).filter(([, name]) => !names.includes(String(name)))
  return [
    ...unknown.map(
      ([bone, name]): Finding => ({
        ...{ severity: 'error', path: ['character', 'bones', bone], place: `character.bones.${bone}` },
        ...{ message: `The body has no bone ${name}.`, fix: didYouMean(String(name), names) },
      }),
    ),
    ...naming.flatMap(([name, part]) =>
      [{ weights: 'auto' }, { exclude_bones: [] }].flatMap((others) =>
        refusalOf([name], () => partRules(name, { ...part, ...others }, rig)),
      ),
    ),
  ]
}

async function islandFindings({ source: path, parts }: Config): Promise<Finding[]> {
  const cloth = Object.entries(parts).filter(([, { type }]) => type === 'cloth')
  if (!path || (cloth.length === 1 && !cloth[0][1].islands && !cloth[0][1].groups)) return []
  const source = await currentSource(path).catch(() => undefined)
  if (!source) return []
  const islands = islandsOf(source)
  const check = (some: Config['parts']): Finding[] =>
    refusalOf(Object.keys(some), () => facesOfParts(some, source, islands, ''))
  const ofEachAlone = cloth.flatMap(([name, part]) => check({ [name]: part }))
  return ofEachAlone.length > 0 ? ofEachAlone : check(parts)
}

/** Turns a stage's refusal of one of these parts into a finding at the key that it names. */
function refusalOf(parts: string[], check: () => unknown): Finding[] {
  try {
    check()
    return []
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    const { message, fix, place } = error.problem
    const keys = parts.flatMap((part): KeyPath[] =>
      [[], ['islands'], ['groups'], ['weights'], ['exclude_bones']].map((key) => ['parts', part, ...key]),
    )
    return [
      { severity: 'error', path: keys.find((key) => formatPath(key) === place) ?? ['parts'], message, fix, place },
    ]
  }
}

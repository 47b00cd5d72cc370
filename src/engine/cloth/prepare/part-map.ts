/** Which faces each cloth part takes: by island, by group or material name, or as all that is left. */
import type { CensusIsland } from '../../../shared/census'
import type { PartConfig } from '../../../shared/config/parts'
import { InputError } from '../../../shared/errors'
import type { SourceMesh } from '../../../shared/model'
import { faceIslands, forEachRun } from '../census/islands'

type Parts = Record<string, Pick<PartConfig, 'type' | 'islands' | 'groups'>>

interface Claim {
  name: string
  islands: Set<number>
  patterns: { text: string; expression: RegExp }[]
  takesRest: boolean
}

function claimsOf(parts: Parts): Claim[] {
  return Object.entries(parts)
    .filter(([, part]) => part.type !== 'bodyshell')
    .map(([name, { islands, groups }]) => ({
      name,
      islands: new Set(islands),
      patterns: (groups ?? []).map((text) => ({ text, expression: globExpression(text) })),
      takesRest: !islands && !groups,
    }))
}

/** Only `*` and `?` are special, since pattern names are full of brackets and slashes. Letter case is ignored. */
function globExpression(glob: string): RegExp {
  const escaped = glob.normalize().replace(/[\\^$.+()[\]{}|/]/g, '\\$&')
  return new RegExp(`^${escaped.replace(/\*+/g, '.*').replaceAll('?', '.')}$`, 'isu')
}

function matches({ expression }: Claim['patterns'][number], names: string[]): boolean {
  return names.some((name) => expression.test(name.normalize()))
}

/** The parts that take some cloth of an island, given the group and material names that the cloth has. */
function claimants(claims: Claim[], island: CensusIsland, names: string[]): Claim[] {
  const asking = claims.filter(
    (claim) => claim.islands.has(island.index) || claim.patterns.some((pattern) => matches(pattern, names)),
  )
  return asking.length || island.avatar ? asking : claims.filter((claim) => claim.takesRest)
}

/**
 * The islands that each cloth part takes, from the census alone. An island that spans several groups is listed for
 * every part that names one of them. It never throws: `facesOfParts` reports the faults of a mapping.
 */
export function islandsOfParts(parts: Parts, islands: CensusIsland[]): Record<string, number[]> {
  const claims = claimsOf(parts)
  const taken = Object.fromEntries(claims.map(({ name }): [string, number[]] => [name, []]))
  for (const island of islands) {
    for (const { name } of claimants(claims, island, [...island.groups, ...island.materials]))
      taken[name].push(island.index)
  }
  return taken
}

export interface FaceOwners {
  /** The cloth parts, in the config's order. */
  names: string[]
  /** For each face, an index into `names`, or -1. */
  owners: Int32Array
}

export function facesOfParts(
  parts: Parts,
  source: SourceMesh,
  islands: CensusIsland[],
  configPath: string,
): FaceOwners {
  const claims = claimsOf(parts)
  const refuse = (place: string, message: string, fix: string): never => {
    throw new InputError({ file: configPath, place: `parts.${place}`, message, fix })
  }
  checkClaims(claims, islands, refuse)

  const { ofFace } = faceIslands(source)
  const owners = new Int32Array(ofFace.length)
  const decided = new Map<string, number>()
  forEachRun(source, (start, end) => {
    const [island, group, material] = [ofFace[start], source.faceGroups[start], source.faceMaterials[start]]
    const key = `${island} ${group} ${material}`
    if (!decided.has(key)) {
      const [first, second] = claimants(claims, islands[island], [
        source.groups[group],
        source.materials[material].name,
      ])
      if (second) {
        const message = `Island ${island} (group "${source.groups[group]}") is claimed by both ${first.name} and ${second.name}.`
        refuse(second.name, message, 'Give it to one of them.')
      }
      decided.set(key, claims.indexOf(first))
    }
    owners.fill(decided.get(key) ?? -1, start, end)
  })

  const served = new Set(decided.values())
  const empty = claims.find((_, index) => !served.has(index))
  if (empty) {
    const reason = empty.takesRest ? 'the other parts take all the cloth' : 'it lists no island and no group'
    refuse(empty.name, `The part is empty: ${reason}.`, 'Give it islands or groups from census.json, or remove it.')
  }
  return { names: claims.map((claim) => claim.name), owners }
}

function checkClaims(
  claims: Claim[],
  islands: CensusIsland[],
  refuse: (place: string, message: string, fix: string) => never,
): void {
  const [first, second] = claims.filter((claim) => claim.takesRest)
  if (second) {
    const message = `Both ${first.name} and ${second.name} take all that is left.`
    refuse(second.name, message, 'Give one of them "islands" or "groups".')
  }
  const names = [
    ...new Set([...islands.flatMap((island) => island.groups), ...islands.flatMap((island) => island.materials)]),
  ]
  for (const claim of claims) {
    const missing = [...claim.islands].find((index) => index >= islands.length)
    if (missing !== undefined) {
      const message = `There is no island ${missing}: the source's last is ${islands.length - 1}.`
      refuse(
        `${claim.name}.islands`,
        message,
        'A new export may have renumbered them: see census.json, or use "groups".',
      )
    }
    const unmatched = claim.patterns.find((pattern) => !matches(pattern, names))
    if (unmatched) {
      const shown = names.slice(0, 20).map((name) => `"${name}"`)
      const fix = `The source has ${shown.join(', ')}${names.length > shown.length ? ' and more: see census.json' : ''}.`
      refuse(`${claim.name}.groups`, `No group or material matches "${unmatched.text}".`, fix)
    }
  }
}

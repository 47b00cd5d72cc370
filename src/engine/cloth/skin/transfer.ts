import type { Body, Mesh, Wearer } from '../../../shared/model'
import { type ClothGraph, clothGraph } from './cloth-graph'
import { inpaint } from './inpaint'
import { findLegs } from './legs'
import type { PartRules } from './part-rules'
import { type Matches, matchToSkin } from './skin-match'
import { skirtLikeVertices } from './skirt-region'
import { followBothLegs } from './skirt-weights'
import type { WeightField } from './weight-field'

/** Weights are smoothed over about this many metres on the skin, and over more the farther the cloth stands from it. */
const SMOOTHING_ON_SKIN = 0.004
const SMOOTHING_PER_DISTANCE = 0.2
const SMOOTHING_OF_SKIRTS = 0.015

export interface Transfer {
  field: WeightField
  graph: ClothGraph
  /** 1 for each vertex that has its source's weights, which repair must not change. */
  isGiven: Uint8Array
  sureShare: number
  hasSkirt: boolean
}

/**
 * Takes weights from the nearest skin where that match is sure, and fills in the rest along the cloth. `under` is the
 * body in any inner cloth, which then counts as its skin.
 */
export function transferWeights(
  cloth: Mesh,
  body: Body,
  rulesOf: (vertex: number) => PartRules,
  under: Wearer = body,
): Transfer {
  const matches = matchToSkin(cloth, under)
  const graph = clothGraph(cloth, matches)
  const skirtShares = applySkirtRule(cloth, body, matches, rulesOf)
  const holdFor = (radius: number): number => 1.5 * (graph.meanEdge / radius) ** 2
  const holds = matches.distances.map((distance, vertex) => {
    if (rulesOf(vertex).mode === 'rigid' || rulesOf(vertex).given) return Infinity
    const onSkin = matches.isSure[vertex] ? holdFor(SMOOTHING_ON_SKIN + distance * SMOOTHING_PER_DISTANCE) : 0
    return onSkin * (1 - skirtShares[vertex]) + holdFor(SMOOTHING_OF_SKIRTS) * skirtShares[vertex]
  })
  obeyRules(matches.weights, rulesOf)
  const field = matches.weights.compacted()
  inpaint(field, graph, holds)
  obeyRules(field, rulesOf)
  return {
    field,
    graph,
    isGiven: new Uint8Array(field.count).map((_, vertex) => +Boolean(rulesOf(vertex).given)),
    sureShare: matches.isSure.reduce((sum, isSure) => sum + isSure, 0) / field.count,
    hasSkirt: skirtShares.some((share) => share > 0),
  }
}

function applySkirtRule(
  cloth: Mesh,
  body: Body,
  matches: Matches,
  rulesOf: (vertex: number) => PartRules,
): Float32Array {
  const legs = findLegs(body)
  if (!legs) return new Float32Array(matches.weights.count)
  const isSkirt = skirtLikeVertices(cloth, legs).map((looksLikeOne, vertex) => {
    const { mode } = rulesOf(vertex)
    return mode === 'auto' ? looksLikeOne : +(mode === 'skirt')
  })
  return followBothLegs(cloth, isSkirt, matches, body, legs)
}

/** Binds rigid parts, sets a source's own weights, and hands the weight of excluded bones to their heirs. */
export function obeyRules(field: WeightField, rulesOf: (vertex: number) => PartRules): void {
  const { bones, values } = field
  for (let vertex = 0; vertex < field.count; vertex++) {
    const { mode, bone, heirs, excludesBones, given } = rulesOf(vertex)
    if (given) {
      const own = field.row(vertex).fill(0)
      for (const [slot, weight] of given.weights.entries()) {
        // A compacted field has no column for an excluded bone, so its heir is looked up here.
        if (weight > 0) own[bones.indexOf(heirs[given.joints[slot]])] += weight
      }
    }
    if (mode !== 'rigid' && !excludesBones) continue
    const row = vertex * bones.length
    for (let column = 0; column < bones.length; column++) {
      if (mode === 'rigid') values[row + column] = +(bones[column] === bone)
      else if (heirs[bones[column]] !== bones[column]) {
        const heir = bones.indexOf(heirs[bones[column]])
        if (heir >= 0) values[row + heir] += values[row + column]
        values[row + column] = 0
      }
    }
  }
}

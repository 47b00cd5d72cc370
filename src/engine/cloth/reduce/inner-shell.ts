/**
 * Finds the inner shell of thick cloth from its shape alone, since exporters weld and unwrap the shells in every way.
 *
 * Each probe has a face on both shells. A patch grows round each of those faces, and of the two patches exactly one
 * stays: the one in view, or, inside a pleat, the one that continues its neighbours.
 */
import { linkEdges } from '../../core/geometry/edge-links'
import { countUpTo } from '../../core/geometry/join'
import { agreement, type Facts } from './facts'
import { keepLonePatches } from './holes'
import { type Probe, probeShells, type Rays } from './shell-probes'

/** A patch first takes faces within this cosine of its probe's, which stops it at the cloth's rim. */
const SAME_SIDE = 0.5
/** It then follows folds and curves, gentle ones first. */
const BENDS = [0.85, 0.5, -1]
/** Patches that face apart meet at a fold or at a rim, and only at a fold should they agree. */
const FOLD_WEIGHT = 0.1
const EXPOSURE_WEIGHT = 0.5
const TIE_WEIGHT = 1e-9
const LAYERED_SHARE = 0.15
const SWEEPS = 16
const SETTLING_SWEEPS = 3

export interface InnerShell {
  /** For each face of the inner shell, the number of its patch; -1 for every other face. */
  patches: Int32Array
  /** The usual distance between the shells, in metres. */
  thickness: number
  /** Whether much of the cloth lies on more cloth, as pleats do. */
  isLayered: boolean
}

export function findInnerShell(facts: Facts, rays: Rays): InnerShell | undefined {
  const found = probeShells(facts, rays)
  if (found.length === 0) return undefined
  const patches = new Int32Array(facts.areas.length).fill(-1)
  const probes = plant(found, patches)
  // Probe `p` has the patches `2p` and `2p + 1`.
  const seeds = Int32Array.from(probes.flatMap(({ face, twin }) => [face, twin]))
  const across = new Int32Array(facts.indices.length)
  linkEdges(facts.indices, facts.positions.length / 3, countUpTo(across.length), across)
  growPatches(facts.normals, across, seeds, patches)
  const sides = chooseSides(facts, probes, findContacts(facts.normals, across, seeds, patches))
  for (let face = 0; face < patches.length; face++) {
    const patch = patches[face]
    if (patch >= 0 && sides[patch >> 1] >= 0 === ((patch & 1) === 0)) patches[face] = -1
  }
  const gaps = Float32Array.from(probes.flatMap(({ twin, gap }) => (twin < 0 ? [] : [gap]))).sort()
  const thickness = gaps[gaps.length >> 1] ?? 0
  keepLonePatches(facts, patches, thickness)
  const isLayered = probes.filter((probe) => probe.isLayered).length > probes.length * LAYERED_SHARE
  return { patches, thickness, isLayered }
}

/** Gives each probe's faces their patches, and leaves out a probe whose face is taken. */
function plant(probes: Probe[], patches: Int32Array): Probe[] {
  const planted: Probe[] = []
  for (const probe of probes) {
    if (patches[probe.face] >= 0 || (probe.twin >= 0 && patches[probe.twin] >= 0)) continue
    patches[probe.face] = planted.length * 2
    if (probe.twin >= 0) patches[probe.twin] = planted.length * 2 + 1
    planted.push(probe)
  }
  return planted
}

function growPatches(normals: Float32Array, across: Int32Array, seeds: Int32Array, patches: Int32Array): void {
  const queue = new Int32Array(patches.length)
  let end = 0
  for (const face of seeds) if (face >= 0) queue[end++] = face
  for (const [round, least] of [SAME_SIDE, ...BENDS].entries()) {
    // Faces that were turned away from a neighbour move to the front of the queue, for the next round.
    let waiting = 0
    for (let next = 0; next < end; next++) {
      const face = queue[next]
      const like = round === 0 ? seeds[patches[face]] : face
      let isTurnedAway = false
      for (let corner = face * 3; corner < face * 3 + 3; corner++) {
        const other = (across[corner] / 3) | 0
        if (across[corner] < 0 || patches[other] >= 0) continue
        if (agreement(normals, like, other) < least) isTurnedAway = true
        else {
          patches[other] = patches[face]
          queue[end++] = other
        }
      }
      if (isTurnedAway) queue[waiting++] = face
    }
    end = waiting
  }
}

/** For each probe, the probes that its patches touch. A weight is negative where its face meets the other's twin. */
interface Contacts {
  counts: Uint8Array
  others: Int32Array
  weights: Float32Array
}
const MOST_CONTACTS = 16

function findContacts(normals: Float32Array, across: Int32Array, seeds: Int32Array, patches: Int32Array): Contacts {
  const counts = new Uint8Array(seeds.length / 2)
  const others = new Int32Array(counts.length * MOST_CONTACTS)
  const weights = new Float32Array(others.length)
  for (let corner = 0; corner < across.length; corner++) {
    if (across[corner] < 0) continue
    const own = patches[(corner / 3) | 0]
    const other = patches[(across[corner] / 3) | 0]
    if (own >> 1 === other >> 1 || own < 0 || other < 0) continue
    const first = (own >> 1) * MOST_CONTACTS
    let slot = 0
    while (slot < counts[own >> 1] && others[first + slot] !== other >> 1) slot++
    if (slot === MOST_CONTACTS) continue
    if (slot === counts[own >> 1]) counts[own >> 1]++
    const weight = agreement(normals, seeds[own], seeds[other]) > 0 ? 1 : FOLD_WEIGHT
    others[first + slot] = other >> 1
    weights[first + slot] += (own ^ other) & 1 ? -weight : weight
  }
  return { counts, others, weights }
}

/** For each probe, a number that is positive if its face stays and negative if its twin does. */
function chooseSides(facts: Facts, probes: Probe[], { counts, others, weights }: Contacts): Float64Array {
  const leanings = Float64Array.from(probes, (probe) => leaningOf(facts, probe))
  const sides = new Float64Array(probes.length)
  for (let sweep = 0; sweep < SWEEPS + SETTLING_SWEEPS; sweep++) {
    for (let step = 0; step < sides.length; step++) {
      const probe = sweep % 2 === 0 ? step : sides.length - 1 - step
      let sum = leanings[probe]
      let total = EXPOSURE_WEIGHT
      for (let slot = probe * MOST_CONTACTS, end = slot + counts[probe]; slot < end; slot++) {
        const side = sides[others[slot]]
        sum += weights[slot] * (sweep < SWEEPS ? side : Math.sign(side))
        total += Math.abs(weights[slot])
      }
      sides[probe] = sum / total
    }
  }
  return sides
}

/** Where nothing is in view to go by, the shell that faces away from the character's axis stays. */
function leaningOf({ positions, indices, normals }: Facts, { face, twin, exposure }: Probe): number {
  if (twin < 0) return TIE_WEIGHT
  const at = indices[face * 3] * 3
  const outward = normals[face * 3] * positions[at] + normals[face * 3 + 1] * positions[at + 1] + normals[face * 3 + 2]
  return exposure * EXPOSURE_WEIGHT + outward * TIE_WEIGHT
}

/** Gives each joint of a layout a bone: one of the body's own skirt bones where it has them, or else a new one. */
import { mat4, vec3 } from 'gl-matrix'
import type { Rig, Vec3 } from '../../../shared/model'
import { extendRig } from '../../core/geometry/extend-rig'
import { subtreeMask } from '../../core/geometry/limbs'
import { matrixAt, worldMatrices } from '../../core/geometry/rig'
import { jointPosition } from '../../core/geometry/turn-bones'
import { azimuthOf, type FreeCloth } from './free-cloth'

const SKIRT_NAME = /skirt|dress|coat|cloth|robe|apron|kilt|piupiu/i
const END_NAME = /(end|leaf|tip)$/i
/** A chain takes the body's bones only if they hang within this angle of it, round the body. */
const FARTHEST = Math.PI / 6

/** The extended rig, and each joint's node in it, row by row. `taken` lists the bones that other pieces swing. */
export function giveBones(
  rig: Rig,
  chains: Vec3[][],
  free: FreeCloth,
  prefix: string,
  taken: number[],
): { rig: Rig; nodes: number[] } {
  const world = worldMatrices(rig)
  const azimuths = chains.map(([[x, y]]) => azimuthOf(x, y, free.centre))
  const own = chains.map((): number[] => [])
  for (const bones of free.kind === 'cape' ? [] : skirtChains(rig, free.legs.hips)) {
    const [x, y] = jointPosition(world, bones[0])
    const cosines = azimuths.map((azimuth, chain) =>
      own[chain].length > 0 ? -1 : Math.cos(azimuth - azimuthOf(x, y, free.centre)),
    )
    const best = Math.max(...cosines)
    if (best > Math.cos(FARTHEST) && !taken.includes(bones[0])) own[cosines.indexOf(best)] = bones
  }
  const nodes: number[] = []
  let extended = rig
  for (let row = 0; row < chains[0].length - 1; row++) {
    for (const [chain, points] of chains.entries()) {
      const parent = row === 0 ? free.anchor : nodes[nodes.length - chains.length]
      nodes.push(own[chain][row] ?? extended.names.length)
      if (row >= own[chain].length) extended = withBone(extended, `${prefix}_${chain}_${row}`, parent, points[row])
    }
  }
  return { rig: extended, nodes }
}

/** The rig with one more bone, whose head is at a point of the rest pose and whose axes are its parent's. */
export function withBone(rig: Rig, name: string, parent: number, head: Vec3): Rig {
  const toParent = matrixAt(worldMatrices(rig), parent)
  mat4.invert(toParent, toParent)
  const translation = vec3.transformMat4([0, 0, 0], head, toParent) as Vec3
  return extendRig(rig, [{ name, parent, translation, rotation: [0, 0, 0, 1], scale: [1, 1, 1] }])
}

/** The body's chains of skirt bones, known by name and by hanging from the hips or the legs. */
function skirtChains(rig: Rig, hips: number): number[][] {
  const isUnderHips = subtreeMask(rig, [hips])
  const bones = rig.joints.filter(
    (node) =>
      node < (rig.bodyNodes ?? Infinity) &&
      isUnderHips[node] &&
      SKIRT_NAME.test(rig.names[node]) &&
      !END_NAME.test(rig.names[node]),
  )
  const childrenOf = (node: number): number[] => bones.filter((other) => rig.parents[other] === node)
  // A bone with several skirt bones under it holds the chains, and is in none of them.
  const links = bones.filter((node) => childrenOf(node).length <= 1)
  const chainFrom = (node: number): number[] => [
    node,
    ...childrenOf(node)
      .filter((child) => links.includes(child))
      .flatMap(chainFrom),
  ]
  return links.filter((node) => !links.includes(rig.parents[node])).map(chainFrom)
}

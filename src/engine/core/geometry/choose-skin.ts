/** Tells a body's skin from its hair, eyes, teeth and clothes. */
import type { BodySurface } from '../../../shared/character'
import { INFLUENCES, type Rig, type SkinnedMesh } from '../../../shared/model'
import { gather } from './cloth'
import { findLimbs, subtreeMask } from './limbs'
import { boundsOf, faceAreas } from './mesh'
import { worldMatrices } from './rig'
import { adjacencyOf, edgesOf } from './topology'
import { jointPosition } from './turn-bones'

/** The faces of one mesh that have one material. */
export interface NamedFaces {
  mesh: string
  material: string
  faces: number[]
}

const NOT_SKIN: [kind: string, words: RegExp][] = [
  ['hair', /hair|^(beard|m[ou]+stache|ponytail|braid|bang|wig|scalp)s?$/],
  ['eyes', /^(eye|(eye)?(brow|lash|lashe)|eye(ball|line|white)|iris|pupil|cornea|sclera|tearline|eyemoisture)s?$/],
  ['teeth', /^(teeth|tooth|tongue|gums?)$/],
  [
    'clothes',
    /^(cloth|clothe|clothing|outfit|costume|garment|top|bottom|t?shirt|blouse|sweater|hoodie|jacket|coat|vest|dress|skirt|pant|trouser|jean|short|shoe|boot|sneaker|footwear|sock|glove|hat|helmet|hood|headwear|glasse|cape|cloak|scarf|belt|pouch|bag|backpack|armou?r|underwear|bra|pantie|accessory|accessorie)s?$/,
  ],
]
const REGIONS = ['trunk', 'thighs', 'shins', 'feet', 'upper arms', 'forearms', 'hands', 'head'] as const
/** About a third of the skin that a person has in each region, over the square of their height. */
const LEAST_SKIN = [0.05, 0.035, 0.024, 0.008, 0.015, 0.011, 0.006, 0.01]
const HEAD = REGIONS.indexOf('head')

/**
 * Names decide, then shape. Many characters have no skin under their clothes: there the clothes stand in for it, since a
 * garment has nothing else to fit. `choices` overrule all of that.
 */
export function chooseSkin(
  mesh: SkinnedMesh,
  rig: Rig,
  groups: NamedFaces[],
  choices: Record<string, boolean>,
): BodySurface[] {
  const covers = coverage(mesh, rig, groups)
  const surfaces = groups.map((group, i): BodySurface => {
    const isShared = groups.some((other) => other !== group && other.mesh === group.mesh)
    const named = { name: isShared ? `${group.mesh}/${group.material}` : group.mesh, triangles: group.faces.length }
    const key = keysOf(group).find((each) => Object.hasOwn(choices, each))
    if (key !== undefined) return { ...named, isSkin: choices[key], reason: 'set in the config' }
    const kind = kindOf(group.mesh) ?? kindOf(group.material)
    const reason = kind ? `named as ${kind}` : covers[i].hangsFromHead ? 'hangs from the head' : undefined
    return { ...named, isSkin: !reason, ...(reason && { reason }) }
  })
  const skinIn = (region: number): number =>
    covers.reduce((sum, { areas }, i) => sum + +surfaces[i].isSkin * areas[region], 0)
  const open = [...surfaces.keys()].filter((i) => !keysOf(groups[i]).some((key) => Object.hasOwn(choices, key)))
  const isOfSkin = new Uint8Array(mesh.positions.length / 3)
  for (const [i, { faces }] of groups.entries()) {
    const corners = gather(mesh.indices, 3, surfaces[i].isSkin ? faces : [])
    for (let corner = 0; corner < corners.length; corner++) isOfSkin[corners[corner]] = 1
  }
  for (const i of open) {
    if (!surfaces[i].isSkin && !covers[i].hangsFromHead && isJoined(mesh, groups[i].faces, isOfSkin))
      surfaces[i] = { ...surfaces[i], isSkin: true, reason: `${surfaces[i].reason}, but joined to the skin` }
  }
  for (const [region, name] of REGIONS.entries()) {
    for (const i of open.toSorted((a, b) => covers[b].areas[region] - covers[a].areas[region])) {
      const isNeeded = skinIn(region) < LEAST_SKIN[region] && covers[i].areas[region] > LEAST_SKIN[region] / 2
      if (isNeeded && !surfaces[i].isSkin)
        surfaces[i] = {
          ...surfaces[i],
          isSkin: true,
          reason: `${surfaces[i].reason}, but the ${name} ${name.endsWith('s') ? 'have' : 'has'} no other skin`,
        }
    }
  }
  return surfaces
}

/** The keys of `character.skin` that select a surface, the most exact first. */
export function keysOf({ mesh, material }: NamedFaces): string[] {
  return [`${mesh}/${material}`, material, mesh]
}

/** Whether the faces fill a hole in the skin, as underwear does that is only another material on the body's surface. */
function isJoined({ positions, indices }: SkinnedMesh, faces: number[], isOfSkin: Uint8Array): boolean {
  const own = gather(indices, 3, faces)
  if (!own.some((vertex) => isOfSkin[vertex])) return false
  const border = edgesOf(adjacencyOf({ positions, indices: own }), true)
  return border.filter((vertex) => isOfSkin[vertex]).length > border.length / 2
}

function kindOf(name: string): string | undefined {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
  return NOT_SKIN.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0]
}

/** For each group, its area in each region over the square of the body's height. */
function coverage(mesh: SkinnedMesh, rig: Rig, groups: NamedFaces[]): { areas: number[]; hangsFromHead: boolean }[] {
  const { l, r, head } = findLimbs(rig)
  const limbs = ['thigh', 'shin', 'foot', 'upperArm', 'forearm', 'hand'] as const
  const roots = [[], ...limbs.map((bone) => [l[bone], r[bone]]), [head]]
  const masks = roots.map((nodes) => subtreeMask(rig, nodes))
  const regionOf = rig.names.map((_, node) =>
    Math.max(
      0,
      masks.findLastIndex((mask) => mask[node]),
    ),
  )
  const { min, max } = boundsOf(mesh.positions)
  const height = max[2] - min[2]
  const shoulders = l.upperArm === undefined ? -Infinity : jointPosition(worldMatrices(rig), l.upperArm)[2]
  const faceArea = faceAreas(mesh)
  return groups.map(({ faces }) => {
    const areas = REGIONS.map(() => 0)
    let [total, low] = [0, 0]
    for (let i = 0; i < faces.length; i++) {
      const vertex = mesh.indices[faces[i] * 3]
      const area = faceArea[faces[i]] / height ** 2
      areas[regionOf[mesh.skin.joints[vertex * INFLUENCES]]] += area
      total += area
      if (mesh.positions[vertex * 3 + 2] < shoulders) low += area
    }
    return { areas, hangsFromHead: areas[HEAD] > 0.9 * total && low > 0.1 * total }
  })
}

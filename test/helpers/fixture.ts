/** A small body and skirt whose answers can be worked out by hand. Metres, Z up, facing -Y; the left leg is at +X. */

import { ease, mix } from '../../src/engine/core/mannequin/curves'
import { type BoneAngles, buildClip, buildPose, buildRig, buildSkin } from '../../src/engine/core/mannequin/rigging'
import { joinCloths } from '../../src/engine/io/gltf/assemble'
import type { Body, Clip, Cloth, Garment, Material, Part, Pose, Rig, SourceMesh, Vec3 } from '../../src/shared/model'

export { joinCloths }

const LEG_RADIUS = 0.08
export const LEG_X = 0.1
const HIP_Z = 0.95
export const KNEE_Z = 0.5

/** One radius, or the half-widths of an ellipse along X and Y. */
type Radius = number | [number, number]

export interface TubeOptions {
  top: number
  bottom: number
  radius: Radius
  bottomRadius?: Radius
  centre?: [number, number]
  /** Quads round the tube, and down it. */
  segments?: number
  rings?: number
  capped?: boolean
}

/** An upright tube facing outward, welded, with one UV seam at +X. Vertex `ring * segments + i` counts from the top. */
export function tube(options: TubeOptions): Cloth {
  const { top, bottom, radius, bottomRadius = radius, centre = [0, 0], segments = 24, rings = 8, capped } = options
  const [upper, lower] = [radius, bottomRadius].map((size) => (typeof size === 'number' ? [size, size] : size))
  const [positions, uvs, indices, wedges]: number[][] = [[], [], [], []]
  for (let ring = 0; ring <= rings; ring++) {
    const down = ring / rings
    for (let i = 0; i <= segments; i++) {
      uvs.push(i / segments, down)
      if (i === segments) continue
      const angle = (i / segments) * 2 * Math.PI
      positions.push(
        centre[0] + mix(upper[0], lower[0], down) * Math.cos(angle),
        centre[1] + mix(upper[1], lower[1], down) * Math.sin(angle),
        mix(top, bottom, down),
      )
    }
  }
  const corner = (ring: number, i: number) => {
    indices.push(ring * segments + (i % segments))
    wedges.push(ring * (segments + 1) + i)
  }
  for (let ring = 0; ring < rings; ring++) {
    for (let i = 0; i < segments; i++) {
      for (const step of [0, 2, 3, 0, 3, 1]) corner(ring + (step >> 1), i + (step & 1))
    }
  }
  for (const ring of capped ? [0, rings] : []) {
    for (let i = 0; i < segments; i++) {
      for (const step of ring === 0 ? [0, 1] : [1, 0]) corner(ring, i + step)
      indices.push(positions.length / 3)
      wedges.push(uvs.length / 2)
    }
    positions.push(...centre, ring === 0 ? top : bottom)
    uvs.push(0.5, ring / rings)
  }
  return {
    positions: Float32Array.from(positions),
    indices: Uint32Array.from(indices),
    wedges: Uint32Array.from(wedges),
    uvs: Float32Array.from(uvs),
    faceMaterials: new Uint16Array(indices.length / 3),
  }
}

/** A copy with every vertex moved. */
export function moved<T extends { positions: Float32Array }>(mesh: T, move: (point: Vec3) => Vec3): T {
  const positions = mesh.positions.slice()
  for (let i = 0; i < positions.length; i += 3)
    positions.set(move([positions[i], positions[i + 1], positions[i + 2]]), i)
  return { ...mesh, positions }
}

export function plainMaterial(name = 'Fabric', baseColor: Material['baseColor'] = [0.6, 0.1, 0.1, 1]): Material {
  return { name, baseColor, roughness: 0.8, metallic: 0, alphaMode: 'OPAQUE' }
}

export function fixtureRig(): Rig {
  return buildRig([
    { name: 'Hips', at: [0, 0, HIP_Z] },
    { name: 'ThighL', parent: 'Hips', at: [LEG_X, 0, HIP_Z] },
    { name: 'ThighR', parent: 'Hips', at: [-LEG_X, 0, HIP_Z] },
    { name: 'KneeL', parent: 'ThighL', at: [LEG_X, 0, KNEE_Z] },
    { name: 'KneeR', parent: 'ThighR', at: [-LEG_X, 0, KNEE_Z] },
  ])
}

/** Three closed tubes: a hip from 0.9 to 1.2 m (0.19 by 0.11), and two legs from 0.05 m that end inside it. */
export function fixtureBody(): Body {
  const rig = fixtureRig()
  const hip = tube({ top: 1.2, bottom: 0.9, radius: [0.19, 0.11], rings: 6, capped: true })
  const leg = (x: number) =>
    tube({ top: HIP_Z, bottom: 0.05, radius: LEG_RADIUS, centre: [x, 0], segments: 16, rings: 18, capped: true })
  const mesh = joinCloths([hip, leg(LEG_X), leg(-LEG_X)])
  const skin = buildSkin(rig, mesh.positions, ([x, , z]) => {
    const side = x > 0 ? 'L' : 'R'
    const [thigh, knee] = [ease(0.9, 0.75, z), ease(KNEE_Z + 0.07, KNEE_Z - 0.07, z)]
    return { Hips: 1 - thigh, [`Thigh${side}`]: thigh - knee, [`Knee${side}`]: knee }
  })
  return { mesh: { ...mesh, skin }, materials: [plainMaterial('Skin', [0.7, 0.5, 0.4, 1])], rig }
}

/** An open cone of 24 by 8 quads from 1.1 m down to 0.55 m, about 10 mm clear of the hip at the waist. */
export function fixtureSkirt(options: Partial<TubeOptions> = {}): Cloth {
  return tube({ top: 1.1, bottom: 0.55, radius: [0.2, 0.12], bottomRadius: [0.27, 0.2], ...options })
}

/** A garment of one part, by default the skirt, with no weights. */
export function fixtureGarment(part: Partial<Part> = {}): Garment {
  return {
    parts: [{ name: 'Skirt', slot: 'Legs', kind: 'cloth', layer: 0, mesh: fixtureSkirt(), ...part }],
    materials: [plainMaterial()],
  }
}

/** Cloths as a source mesh with a group for each, in the units that they have. */
export function asSource(groups: Record<string, Cloth>, materials = [plainMaterial()]): SourceMesh {
  const cloths = Object.values(groups)
  const faceGroups = Uint32Array.from(cloths.flatMap((cloth, group) => Array(cloth.indices.length / 3).fill(group)))
  return { ...joinCloths(cloths), materials, groups: Object.keys(groups), faceGroups }
}

/** Degrees about X, Y and Z by bone: `{ ThighL: [-60, 0, 0] }` swings the left leg forward; a knee bends with +X. */
export const fixturePose = (angles: BoneAngles): Pose => buildPose(fixtureRig(), angles)

/** A one-second stride: the left leg is `degrees` forward and the right as far back at 0.25 s, and the reverse at 0.75 s. */
export function fixtureClip(name = 'Walk_Loop', degrees = 25): Clip {
  const poses = [0, 1, 0, -1, 0].map((swing) =>
    fixturePose({ ThighL: [-swing * degrees, 0, 0], ThighR: [swing * degrees, 0, 0] }),
  )
  return buildClip(fixtureRig(), name, 1, poses)
}

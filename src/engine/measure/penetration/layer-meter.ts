/** Inner cloth that shows through outer cloth which is worn over it, where a game's camera can see it. */
import { vec3 } from 'gl-matrix'
import type { Mesh, Part, Pose, Vec3, Wearer } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { crossedFaces } from '../../core/geometry/crossed-faces'
import { clothOf } from '../../core/geometry/dressed'
import { FACE_SAMPLES } from '../../core/geometry/face-samples'
import { countUpTo } from '../../core/geometry/join'
import { faceAreas, faceNormal } from '../../core/geometry/mesh'
import { interpolate, SurfacePoint } from '../../core/geometry/triangle'
import { CameraSight } from './camera-sight'
import { PosedScene } from './posed-scene'
import { patchesOf } from './skin-patches'
import { ClothSides } from './wearing'

/** How far under inner cloth the outer is looked for, in metres. */
const REACH = 0.08
/** Inner cloth farther than this from a garment at rest, in metres, is not worn under it. */
const WORN_REACH = 0.15

/** Where one garment shows outside another that should be over it. Garments go by their place in the outfit. */
export interface LayerCrossing {
  inner: number
  outer: number
  /** In square metres of the rest pose. */
  area: number
  /** Faces of the inner garment's mesh in `meshes`. */
  faces: Set<number>
  /** The place that stands out farthest, and a free line of sight from there. */
  deepest?: { at: Vec3; outward: Vec3; depth: number }
}

/** Measures cloth through cloth, one pose at a time. */
export class LayerMeter {
  /** Each garment's cloth as one mesh, in the pose last measured. They share their vertices. */
  readonly meshes: Mesh[]
  readonly scene: PosedScene
  private readonly positions: Float32Array
  /** Where each garment's faces start among the scene's. */
  private readonly firstFaces: number[] = []
  private readonly trees: Bvh[]
  private readonly areas: Float32Array
  /** By inner and outer garment: the inner faces that lie near the outer at rest. */
  private readonly nearFaces = new Map<string, Uint32Array>()
  private readonly wearing: ClothSides
  private readonly sight: CameraSight
  private readonly at = new Float64Array(3)
  private readonly normal = new Float64Array(3)

  /** `garments` go from the innermost outward. Cloth must stand over `depthMm` outside to count. */
  constructor(
    body: Wearer,
    garments: { parts: Part[] }[],
    private readonly depthMm = 1,
  ) {
    this.scene = new PosedScene(body, clothOf(garments))
    const rest = this.scene.joined.mesh
    this.positions = rest.positions.slice()
    let end = 0
    this.meshes = garments.map((garment) => {
      const start = end
      this.firstFaces.push(start / 3)
      end += clothOf([garment]).reduce((sum, { mesh }) => sum + mesh.indices.length, 0)
      return { positions: this.positions, indices: rest.indices.subarray(start, end) }
    })
    this.trees = this.meshes.map((mesh) => new Bvh(mesh))
    this.areas = faceAreas(rest)
    this.wearing = new ClothSides(this.scene, patchesOf(body).winding)
    this.sight = new CameraSight(this.scene)
  }

  /** One crossing for each pair of garments, with no area where they are in order. Without a pose, at rest. */
  measure(pose?: Pose): LayerCrossing[] {
    this.scene.setPose(pose)
    this.positions.set(this.scene.cloth.positions)
    for (const tree of this.trees) if (tree.mesh.indices.length > 0) tree.refit()
    return this.meshes.flatMap((_, outer) => this.meshes.slice(0, outer).map((_, inner) => this.crossing(inner, outer)))
  }

  /** How much of `inner` can be seen with the outer side of `outer` beneath it, in the pose last measured. */
  crossing(inner: number, outer: number): LayerCrossing {
    const { at, normal } = this
    const mesh = this.meshes[inner]
    const crossing: LayerCrossing = { inner, outer, area: 0, faces: new Set() }
    const near = this.facesNear(inner, outer)
    if (near.length === 0) return crossing
    const isCut = new Uint8Array(mesh.indices.length / 3)
    const crossed = crossedFaces(this.trees[inner], this.trees[outer])
    for (let pair = 0; pair < crossed.length; pair += 2) isCut[crossed[pair]] = 1
    for (const face of near) {
      const inScene = this.firstFaces[inner] + face
      const side = this.wearing.outerSide(inScene)
      const unit = faceNormal(mesh, face)
      for (let axis = 0; axis < 3; axis++) normal[axis] = unit[axis] * side
      // The edge of a crossing runs through the faces that the outer cloth cuts, so those are tried at four points.
      const samples = isCut[face] ? FACE_SAMPLES.length / 2 : 1
      for (let sample = 0; sample < samples && this.areas[inScene] > 0; sample++) {
        for (let axis = 0; axis < 3; axis++)
          at[axis] = interpolate(
            mesh.positions,
            mesh.indices,
            face,
            FACE_SAMPLES[sample * 2],
            FACE_SAMPLES[sample * 2 + 1],
            axis,
          )
        const depth = this.depthOver(outer, inScene)
        if (depth * 1000 <= this.depthMm || !this.sight.sees(at, normal)) continue
        crossing.area += this.areas[inScene] / samples
        crossing.faces.add(face)
        if (depth <= (crossing.deepest?.depth ?? 0)) continue
        const [point, outward] = [at, normal].map(([x, y, z]): Vec3 => [x, y, z])
        crossing.deepest = { at: point, outward: this.sight.bestView(point, outward) ?? outward, depth }
      }
    }
    return crossing
  }

  private facesNear(inner: number, outer: number): Uint32Array {
    const known = this.nearFaces.get(`${inner} ${outer}`)
    if (known) return known
    const { positions } = this.scene.joined.mesh
    const [under, over] = [inner, outer].map((garment) => ({ positions, indices: this.meshes[garment].indices }))
    const tree = over.indices.length > 0 ? new Bvh(over, this.trees[outer].tree) : undefined
    const hit = new SurfacePoint()
    const faces = countUpTo(under.indices.length / 3).filter((face) =>
      tree?.closest(...centreOf(under, face), WORN_REACH, hit),
    )
    this.nearFaces.set(`${inner} ${outer}`, faces)
    return faces
  }

  /** How far `at` stands over the outer side of cloth that is worn on its face, or 0. A cuff that brushes it is not. */
  private depthOver(outer: number, face: number): number {
    const { at, normal, wearing } = this
    const tree = this.trees[outer]
    const depth = tree.raycast(at[0], at[1], at[2], -normal[0], -normal[1], -normal[2], REACH)
    if (depth === Infinity) return 0
    const under = this.firstFaces[outer] + tree.rayFace
    if (vec3.dot(faceNormal(tree.mesh, tree.rayFace), normal) * wearing.outerSide(under) <= 0) return 0
    return wearing.liesNear(under, centreOf(this.scene.joined.mesh, face)) ? depth : 0
  }
}

function centreOf({ positions, indices }: Mesh, face: number): Vec3 {
  return [0, 1, 2].map((axis) => interpolate(positions, indices, face, 1 / 3, 1 / 3, axis)) as Vec3
}

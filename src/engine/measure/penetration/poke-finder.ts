/** Poke: skin that has come through the cloth that is worn on it, where a game's camera can see it. */
import { vec3 } from 'gl-matrix'
import type { Mesh, Vec3 } from '../../../shared/model'
import { dopTreeOf } from '../../core/geometry/dop-tree'
import { FACE_SAMPLES } from '../../core/geometry/face-samples'
import { CameraSight } from './camera-sight'
import { ClothCrossings } from './cloth-crossings'
import type { PosedScene } from './posed-scene'
import { patchesOf, type SkinPatches } from './skin-patches'
import { SunkFaces } from './sunk-faces'
import { TuckedCloth } from './tucked-cloth'
import { ClothSides } from './wearing'

/** One patch of skin that shows, of under 2 cm². Positions are in the pose, and lengths in metres. */
export interface Poke {
  at: Vec3
  /** The skin's unit normal. */
  normal: Vec3
  area: number
  skinFace: number
  patch: number
  bone: number
  /** The face that the skin came through. */
  clothFace: number
  /** The point of that face under the skin. Absent where the whole limb has passed through, farther up. */
  under?: Vec3
  /** How far the skin stands out from that face, or else from its bone. */
  depth: number
}

/** Skin with the inner side of cloth this close over it at rest, in metres, is dressed. */
const DRESSED_REACH = 0.35
/** Bare skin can poke only on a bone with more than this share of its faces dressed, of a sample of this many. */
const DRESSED_SHARE = 0.05
const SAMPLED_FACES = 64
/** A face with at most this many cuts lies within another part of the body if its corners do, and outside if none does. */
const SMALL_FACE_CUTS = 3
const UNKNOWN = 0
const BARE = 1
const DRESSED = 2
const CLEAR = 1
const HIDDEN = 2

/**
 * Finds the poke in a scene's current pose. The search starts at the faces of skin that cloth cuts or lies under, and
 * at the limbs whose bones pass through cloth. It spreads over the skin for as long as it finds skin that has come through.
 */
export class PokeFinder {
  readonly patches: SkinPatches
  readonly wearing: ClothSides
  readonly sight: CameraSight
  private readonly atRest: ClothCrossings
  private readonly sunk: SunkFaces
  private readonly tucked: TuckedCloth
  private crossings: ClothCrossings
  private readonly posedAxes: Float32Array
  /** For each patch: `UNKNOWN`, `BARE` or `DRESSED`. */
  private readonly dress: Uint8Array
  private readonly dressedFaces: number[][] = []
  private readonly partlyDressed: (boolean | undefined)[] = []
  private readonly isQueued: Uint8Array
  /** For each vertex of the skin, in this pose: `UNKNOWN`, `CLEAR` or `HIDDEN` within another part of the body. */
  private readonly corners: Uint8Array
  private readonly point = new Float64Array(3)
  private readonly restPoint = new Float64Array(3)
  private readonly normal = new Float64Array(3)
  private readonly onAxis = new Float64Array(3)
  private readonly centre = new Float64Array(3)
  private readonly clothNormal = new Float64Array(3)
  private readonly restOnAxis = new Float64Array(3)
  private readonly way = new Float64Array(3)
  private readonly under = new Float64Array(3)
  /** What `hasComeThrough` last found. */
  private clothFace = -1
  private depth = 0.5
  private isUnder = false

  /** Cloth must be more than `depthMm` under the skin to count. */
  constructor(
    private readonly scene: PosedScene,
    private readonly depthMm: number,
  ) {
    this.patches = patchesOf(scene.body)
    const { axes, winding, count, cuts } = this.patches
    this.wearing = new ClothSides(scene, winding)
    this.tucked = new TuckedCloth(scene, winding)
    this.sight = new CameraSight(scene)
    this.atRest = new ClothCrossings(scene.restCloth(), axes.rest, axes, this.wearing, this.tucked)
    this.crossings = this.atRest
    this.sunk = new SunkFaces(dopTreeOf(scene.restCloth()))
    this.posedAxes = axes.rest.slice()
    this.dress = new Uint8Array(count)
    this.isQueued = new Uint8Array(cuts.length)
    this.corners = new Uint8Array(scene.body.mesh.positions.length / 3)
  }

  /**
   * `crossed` is what `crossedFaces` has just given for the skin and the cloth.
   * `isInside` marks the cloth's vertices that are inside the body, and `overCloth` lists the faces of skin nearest to
   * them: cloth that is wholly inside the body cuts no face.
   */
  find(crossed: number[], isInside: Uint8Array, overCloth: number[]): Poke[] {
    const { scene, isQueued, sunk } = this
    const { axes, across } = this.patches
    const queue: number[] = []
    const enqueue = (face: number): void => {
      if (isQueued[face] === 0) queue.push(face)
      isQueued[face] = 1
    }
    sunk.isSunk.fill(0)
    this.corners.fill(UNKNOWN)
    for (let pair = 0; pair < crossed.length; pair += 2) {
      if (!this.mayBeWornOn(crossed[pair + 1], crossed[pair])) continue
      enqueue(crossed[pair])
      sunk.isSunk[crossed[pair + 1]] = 1
    }
    const cutFaces = queue.length
    overCloth.forEach(enqueue)
    sunk.update(isInside)
    this.tucked.reset()
    if (scene.matrices) axes.pose(scene.matrices, this.posedAxes)
    this.crossings = scene.matrices
      ? new ClothCrossings(scene.currentCloth(), this.posedAxes, axes, this.wearing, this.tucked, this.atRest)
      : this.atRest
    for (const bone of this.crossings.bonesThrough()) this.dressedFacesOf(bone).forEach(enqueue)
    const pokes: Poke[] = []
    for (let next = 0; next < queue.length; next++) {
      const face = queue[next]
      if (!this.searchFace(face, next < cutFaces, pokes)) continue
      for (let corner = face * 3; corner < face * 3 + 3; corner++)
        if (across[corner] >= 0) enqueue((across[corner] / 3) | 0)
    }
    for (const face of queue) isQueued[face] = 0
    return pokes
  }

  /** A quick test that passes over a hand in a skirt, whose many small faces would each be searched. */
  private mayBeWornOn(clothFace: number, skinFace: number): boolean {
    for (let corner = 0; corner < 3; corner++) {
      if (this.wearing.follows(clothFace, this.patches.boneAt(skinFace, corner & 1, corner >> 1))) return true
    }
    locate(this.scene.body.mesh, skinFace, 1 / 3, 1 / 3, this.restPoint)
    return this.wearing.liesNear(clothFace, this.restPoint)
  }

  /** Adds a face's poke to `pokes`, and says whether any of it has come through, seen or not. */
  private searchFace(face: number, isCut: boolean, pokes: Poke[]): boolean {
    const { patches, point, centre, onAxis, normal, under, sunk, sight, crossings } = this
    const { mesh } = this.scene.solid
    const cuts = patches.prepare(face)
    const faceArea = unitNormal(mesh, face, patches.winding, normal)
    if (!(faceArea > 0)) return false
    const hiddenCorners = cuts > SMALL_FACE_CUTS ? 1 : this.countHiddenCorners(face)
    if (hiddenCorners === 3) return false
    this.gatherUnder(face)
    // The edge of the poke runs through a face that cloth cuts, so each of its patches is tried at four points.
    const samples = isCut ? FACE_SAMPLES.length / 2 : 1
    const sampleArea = faceArea / (cuts * cuts * samples)
    let patch = patches.firsts[face]
    let isThrough = false
    for (let row = 0; row < cuts; row++) {
      for (let inRow = 0; inRow < 2 * (cuts - row) - 1; inRow++, patch++) {
        const foot = patches.footOf(patch)
        const hasLeft = crossings.exitsAbove(foot) > 0
        if (!hasLeft && sunk.count === 0) continue
        const isInverted = inRow & 1
        const step = (1 - 2 * isInverted) / cuts
        const cornerU = ((inRow >> 1) + isInverted) / cuts
        const cornerV = (row + isInverted) / cuts
        const centreU = cornerU + step / 3
        const centreV = cornerV + step / 3
        patches.axes.locate(crossings.points, foot, onAxis)
        let bone = -1
        let poke: Poke | undefined
        for (let sample = 0; sample < samples; sample++) {
          const u = cornerU + step * FACE_SAMPLES[sample * 2]
          const v = cornerV + step * FACE_SAMPLES[sample * 2 + 1]
          locate(mesh, face, u, v, point)
          const meetsCloth = sunk.first(point, onAxis)
          if (!meetsCloth && !hasLeft) continue
          if (bone < 0) {
            locate(mesh, face, centreU, centreV, centre)
            if (hiddenCorners > 0 && sight.isInsideBody(centre, normal)) break
            bone = patches.boneAt(face, centreU, centreV)
            locate(this.scene.body.mesh, face, centreU, centreV, this.restPoint)
          }
          if (!this.hasComeThrough(face, patch, bone, meetsCloth)) continue
          isThrough = true
          if (poke) {
            poke.area += sampleArea
            continue
          }
          // The first sample is the centre, which is known to be outside.
          if (!(sample === 0 || hiddenCorners === 0 ? sight.isSeen(point, normal) : sight.sees(point, normal))) break
          poke = {
            at: [point[0], point[1], point[2]],
            normal: [normal[0], normal[1], normal[2]],
            area: sampleArea,
            skinFace: face,
            patch,
            bone,
            clothFace: this.clothFace,
            under: this.isUnder ? [under[0], under[1], under[2]] : undefined,
            depth: this.depth,
          }
          pokes.push(poke)
        }
      }
    }
    return isThrough
  }

  /** How many corners of a face lie within another part of the body, as they do in a closed armpit. */
  private countHiddenCorners(face: number): number {
    const { corners, point, normal } = this
    const { mesh } = this.scene.solid
    let hidden = 0
    for (let corner = 0; corner < 3; corner++) {
      const vertex = mesh.indices[face * 3 + corner]
      if (corners[vertex] === UNKNOWN) {
        locate(mesh, face, 0.05 + 0.85 * (corner & 1), 0.05 + 0.85 * (corner >> 1), point)
        corners[vertex] = this.sight.isInsideBody(point, normal) ? HIDDEN : CLEAR
      }
      hidden += +(corners[vertex] === HIDDEN)
    }
    return hidden
  }

  /** Gathers the sunk cloth between a face of skin and its patches' feet on the axes. */
  private gatherUnder(face: number): void {
    const { point, patches, sunk } = this
    for (let corner = 0; corner < 3; corner++) {
      locate(this.scene.solid.mesh, face, corner & 1, corner >> 1, point)
      if (corner === 0) sunk.startAt(point)
      else sunk.include(point)
    }
    for (let patch = patches.firsts[face]; patch < patches.firsts[face + 1]; patch++) {
      patches.axes.locate(this.crossings.points, patches.footOf(patch), point)
      sunk.include(point)
    }
    sunk.gather()
  }

  /**
   * Whether the skin at `point` is on the outer side of its own cloth, and got there through it. `meetsCloth` is what
   * `sunk.first` said of the way from there to `onAxis`.
   */
  private hasComeThrough(skinFace: number, patch: number, bone: number, meetsCloth: boolean): boolean {
    const { crossings, sunk, wearing, point, onAxis, normal, clothNormal, under } = this
    const { solid, cloth } = this.scene
    const foot = this.patches.footOf(patch)
    for (let isMet = meetsCloth; isMet; isMet = sunk.next(point, onAxis)) {
      const { face, share } = sunk
      const isWorn =
        wearing.follows(face, bone) || (wearing.liesNear(face, this.restPoint) && this.isDressed(patch, foot))
      if (!isWorn || this.tucked.isAwayFrom(face, skinFace)) continue
      unitNormal(cloth, face, wearing.outerSide(face), clothNormal)
      let height = 0
      for (let axis = 0; axis < 3; axis++) {
        under[axis] = point[axis] + (onAxis[axis] - point[axis]) * share
        height += (point[axis] - under[axis]) * clothNormal[axis]
      }
      if (height * 1000 <= this.depthMm) return false
      // Bare skin that is pressed into the garment from outside, such as a forearm into a short sleeve, has not come through.
      if (!this.isDressed(patch, foot)) {
        const isPressed = crossings.exitsAbove(foot) < 0 || this.tucked.isPressedByLeg(face, bone)
        if (isPressed || !this.isPartlyDressed(bone)) return false
      }
      // The way to the bone can leave the body: between two toes, or from a chin down to a collar that is clear of it.
      if (!solid.containsPoint(under, normal)) {
        for (let axis = 0; axis < 3; axis++) under[axis] = point[axis] - clothNormal[axis] * height
        if (!solid.containsPoint(under, normal)) return false
      }
      this.depth = height
      this.clothFace = face
      this.isUnder = true
      return true
    }
    let along = 0
    for (let axis = 0; axis < 3; axis++) along += (onAxis[axis] - point[axis]) * normal[axis]
    if (crossings.exitsAbove(foot) <= 0 || Math.abs(along) * 1000 <= this.depthMm) return false
    this.clothFace = crossings.exitFace
    this.depth = Math.abs(along)
    this.isUnder = false
    const { axes } = this.patches
    axes.locate(axes.rest, foot, this.way)
    vec3.subtract(this.way, this.restPoint, this.way)
    if (!crossings.cutsSide(this.way, this.scene.matrices)) return false
    // A bone can cut a twisted sleeve or the fold behind a knee, while the skin beyond is still inside the garment.
    return this.isDressed(patch, foot) && !this.liesUnderCloth(crossings, point, onAxis)
  }

  /** The faces of a bone's skin that have a dressed patch. */
  private dressedFacesOf(bone: number): number[] {
    this.dressedFaces[bone] ??= this.patches.facesOf(bone).filter((face) => this.hasDressedPatch(face))
    return this.dressedFaces[bone]
  }

  /** Whether a fair share of a bone's skin is dressed, going by a sample of its faces. */
  private isPartlyDressed(bone: number): boolean {
    if (this.partlyDressed[bone] === undefined) {
      const faces = this.patches.facesOf(bone)
      const sample = faces.filter((_, index) => index % Math.ceil(faces.length / SAMPLED_FACES) === 0)
      this.partlyDressed[bone] =
        sample.filter((face) => this.hasDressedPatch(face)).length > sample.length * DRESSED_SHARE
    }
    return this.partlyDressed[bone]
  }

  /** It leaves `restPoint` as it was, since a search may be under way. */
  private hasDressedPatch(face: number): boolean {
    const { patches, restPoint } = this
    const searched = restPoint.slice()
    let hasDressed = false
    patches.prepare(face)
    patches.eachPatch(face, (patch, u, v) => {
      locate(this.scene.body.mesh, face, u, v, restPoint)
      hasDressed ||= this.isDressed(patch, patches.footOf(patch))
    })
    restPoint.set(searched)
    return hasDressed
  }

  /** Skin is dressed when cloth covers it at rest, or when it is through the cloth at rest already. */
  private isDressed(patch: number, foot: number): boolean {
    if (this.dress[patch] === UNKNOWN) {
      const { atRest, restPoint, restOnAxis, way } = this
      this.patches.axes.locate(atRest.points, foot, restOnAxis)
      const reach = vec3.length(vec3.subtract(way, restOnAxis, restPoint))
      vec3.normalize(way, way)
      const isThrough =
        atRest.exitsAbove(foot) > 0 || (atRest.next(restPoint, way, 0, reach) < reach && atRest.isOuterSide)
      this.dress[patch] = isThrough || this.liesUnderCloth(atRest, restPoint, restOnAxis) ? DRESSED : BARE
    }
    return this.dress[patch] === DRESSED
  }

  /** Whether the way from the axis on through a point of skin meets the inner side of cloth first. */
  private liesUnderCloth(cloth: ClothCrossings, point: Float64Array, onAxis: Float64Array): boolean {
    const { way } = this
    vec3.normalize(way, vec3.subtract(way, point, onAxis))
    return cloth.next(point, way, 0, DRESSED_REACH) < Infinity && !cloth.isOuterSide
  }
}

function locate({ positions, indices }: Mesh, face: number, u: number, v: number, target: Float64Array): void {
  const a = indices[face * 3] * 3
  const b = indices[face * 3 + 1] * 3
  const c = indices[face * 3 + 2] * 3
  for (let axis = 0; axis < 3; axis++)
    target[axis] = positions[a + axis] * (1 - u - v) + positions[b + axis] * u + positions[c + axis] * v
}

/** Writes a face's outward unit normal, and returns its area. */
function unitNormal({ positions, indices }: Mesh, face: number, winding: number, target: Float64Array): number {
  const a = indices[face * 3] * 3
  const b = indices[face * 3 + 1] * 3
  const c = indices[face * 3 + 2] * 3
  for (let axis = 0; axis < 3; axis++) {
    const next = (axis + 1) % 3
    const last = (axis + 2) % 3
    target[axis] =
      (positions[b + next] - positions[a + next]) * (positions[c + last] - positions[a + last]) -
      (positions[b + last] - positions[a + last]) * (positions[c + next] - positions[a + next])
  }
  const length = Math.sqrt(target[0] ** 2 + target[1] ** 2 + target[2] ** 2)
  for (let axis = 0; axis < 3; axis++) target[axis] *= winding / length
  return length / 2
}

/** Poke counted in the pixels of renders. It shares only the rasteriser and the camera directions with the gate. */
import { Bvh } from '../../src/engine/core/geometry/bvh'
import { boundsOf, faceAreaVectors, faceNormal, pointAt } from '../../src/engine/core/geometry/mesh'
import { VisibilityBuffer } from '../../src/engine/core/render/raster'
import { Surface } from '../../src/engine/core/render/surface'
import { CAMERA_DIRECTIONS } from '../../src/engine/measure/penetration/camera-sight'
import type { PosedScene } from '../../src/engine/measure/penetration/posed-scene'
import type { Mesh, Vec3 } from '../../src/shared/model'

/** Only skin that faces the inner side of cloth this close at rest counts, in metres. A hand in a lap is not poke. */
const COVER_REACH = 0.35

const facing = (vectors: Float32Array, face: number, [x, y, z]: Vec3): number =>
  vectors[face * 3] * x + vectors[face * 3 + 1] * y + vectors[face * 3 + 2] * z

/**
 * Square centimetres of skin that show in the scene's current pose, with the outer side of cloth in the near half of the limb behind
 * them. Given `isDressed`, it is all the skin that shows and was dressed at rest. Each face of skin is counted in the
 * view that shows most of it. The cloth's faces must be wound outward.
 */
export async function pokePixelsCm2(
  scene: PosedScene,
  size: number,
  isDressed?: (atRest: Vec3) => boolean,
): Promise<number> {
  const [skin, cloth, rest] = [scene.solid.mesh, scene.cloth, scene.body.mesh]
  const [skinVectors, clothVectors] = [faceAreaVectors(skin), faceAreaVectors(cloth)]
  const { min, max } = boundsOf(cloth.positions)
  const target = min.map((low, axis) => (low + max[axis]) / 2) as Vec3
  const height = Math.hypot(...min.map((low, axis) => max[axis] - low)) + (isDressed ? 0.3 : 0)
  const faceCount = skin.indices.length / 3
  const [mostShown, areas] = [new Int32Array(faceCount), new Float64Array(faceCount)]
  const centres = Array.from(areas, (_, face) => centreOf(rest, face))
  for (const from of CAMERA_DIRECTIONS) {
    const draw = async (mesh: Mesh): Promise<VisibilityBuffer> => {
      const raster = new VisibilityBuffer(size, size, 1)
      raster.draw(await Surface.of({ mesh, color: [0, 0, 0] }, { target, from, height }, size, size, 1))
      return raster
    }
    const farSide = skin.indices.filter((_, corner) => facing(skinVectors, Math.floor(corner / 3), from) < 0)
    const [ofSkin, ofCloth, ofFarSide] = await Promise.all(
      [skin, cloth, { positions: skin.positions, indices: farSide }].map(draw),
    )
    const [shown, poking] = [new Int32Array(faceCount), new Int32Array(faceCount)]
    for (let pixel = 0; pixel < size * size; pixel++) {
      const [face, clothFace] = [ofSkin.faces[pixel] - 1, ofCloth.faces[pixel] - 1]
      if (face < 0 || ofCloth.depths[pixel] < ofSkin.depths[pixel]) continue
      shown[face]++
      // Cloth in the far half of a limb is cloth that the limb is pressed into from outside.
      const middle = (ofSkin.depths[pixel] + ofFarSide.depths[pixel]) / 2
      const isWithinBody =
        middle < Infinity && ofCloth.depths[pixel] < middle && facing(clothVectors, clothFace, from) > 0
      if (isDressed ? isDressed(centres[face]) : isWithinBody) poking[face]++
    }
    for (let face = 0; face < faceCount; face++) {
      if (shown[face] <= mostShown[face]) continue
      const cosine = facing(skinVectors, face, from) / Math.hypot(...pointAt(skinVectors, face))
      mostShown[face] = shown[face]
      areas[face] = cosine > 0.1 ? (poking[face] * (height / size) ** 2) / cosine : 0
    }
  }
  // Skin that is still under its cloth is seen through an opening, such as up a skirt or down a waistband.
  const [wasCovered, isCovered] = [coverOf(rest, scene.joined.mesh), coverOf(skin, cloth)]
  const counts = (face: number): boolean => wasCovered(face) && (isDressed !== undefined || !isCovered(face))
  return areas.reduce((sum, area, face) => (area > 0 && counts(face) ? sum + area * 1e4 : sum), 0)
}

/** Gives a test of whether a face of skin faces the inner side of cloth. */
function coverOf(skin: Mesh, cloth: Mesh): (face: number) => boolean {
  const [bvh, vectors] = [new Bvh(cloth), faceAreaVectors(cloth)]
  return (face) => {
    const normal = faceNormal(skin, face)
    return (
      bvh.raycast(...centreOf(skin, face), ...normal, COVER_REACH) < Infinity &&
      facing(vectors, bvh.rayFace, normal) > 0
    )
  }
}

function centreOf({ positions, indices }: Mesh, face: number): Vec3 {
  const [a, b, c] = [0, 1, 2].map((corner) => pointAt(positions, indices[face * 3 + corner]))
  return a.map((_, axis) => (a[axis] + b[axis] + c[axis]) / 3) as Vec3
}

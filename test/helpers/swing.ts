/** Small swinging garments on the sample's mannequin. */
import { slotMeshes } from '../../src/engine/cloth/export/slot-meshes'
import { skinGarment } from '../../src/engine/cloth/repair/skin-garment'
import { partRules } from '../../src/engine/cloth/skin/part-rules'
import { addSwing } from '../../src/engine/cloth/swing/add-swing'
import { springBones } from '../../src/engine/cloth/swing/spring-bones'
import { selectFaces } from '../../src/engine/core/geometry/cloth'
import { countUpTo } from '../../src/engine/core/geometry/join'
import { writeGlb } from '../../src/engine/io/gltf/write-glb'
import { buildMannequin } from '../../src/engine/services/sample/mannequin'
import { buildMotions } from '../../src/engine/services/sample/motions'
import { partSchema } from '../../src/shared/config/parts'
import { plainMaterial, tube } from './fixture'

const SEGMENTS = 48
const RINGS = 14
const skirtTube = () =>
  tube({ top: 1.02, bottom: 0.5, radius: [0.2, 0.16], bottomRadius: [0.28, 0.25], segments: SEGMENTS, rings: RINGS })

/** The quads of a tube that `keeps` picks, by their place round it from +X and their ring from the top. */
function cutFrom(cloth, keeps) {
  const faces = countUpTo(cloth.indices.length / 3)
  return selectFaces(
    cloth,
    faces.filter((face) => keeps((face >> 1) % SEGMENTS, Math.floor(face / 2 / SEGMENTS))),
  ).cloth
}

export const SHAPES = {
  skirt: skirtTube,
  strands: () => cutFrom(skirtTube(), (around, ring) => ring === 0 || around % 2 === 0),
  /** Open in front, and split behind. */
  coat: () =>
    cutFrom(skirtTube(), (around, ring) => Math.abs(around - 35.5) > 4 && (ring < 2 || Math.abs(around - 11.5) > 2)),
  cape: () =>
    cutFrom(
      tube({
        top: 1.46,
        bottom: 0.5,
        radius: [0.17, 0.115],
        bottomRadius: [0.36, 0.3],
        segments: SEGMENTS,
        rings: RINGS,
      }),
      (around) => around >= 4 && around < 20,
    ),
}

let mannequin
export async function wearer() {
  mannequin ??= buildMannequin().then((body) => ({ body, clips: buildMotions(body.rig) }))
  return mannequin
}

/** `meshes` are by part name. Every part swings unless `swinging` lists some. */
export async function swung(
  meshes,
  { body = undefined, clips: given = undefined, swinging = Object.keys(meshes), ...settings } = {},
) {
  const { body: own, clips: ownClips } = await wearer()
  const [worn, clips] = [body ?? own, given ?? ownClips]
  const parts = Object.entries(meshes).map(([name, mesh]) => ({ name, slot: 'Legs', kind: 'cloth', layer: 0, mesh }))
  const rules = Object.fromEntries(parts.map(({ name }) => [name, partRules(name, partSchema.parse({}), worn.rig)]))
  const plain = (await skinGarment({ parts, materials: [plainMaterial()] }, worn, rules)).garment
  const all = Object.fromEntries(swinging.map((name) => [name, { weight: 0.5, stiffness: 0.5, ...settings }]))
  const { garment, pieces } = addSwing(plain, worn, { name: 'test', settings: all, clips })
  return { body: worn, clips, plain, garment, pieces, part: garment.parts[0] }
}

export function swingGlb({ parts, materials, rig }) {
  return writeGlb({ ...springBones(parts[0].swing, rig), meshes: slotMeshes(parts, 'Legs'), materials })
}

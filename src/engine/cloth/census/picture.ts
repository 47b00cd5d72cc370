import type { Census } from '../../../shared/census'
import type { SourceMesh, Vec3 } from '../../../shared/model'
import { compactIndices, gather } from '../../core/geometry/cloth'
import { encodePng } from '../../core/image/image'
import { frameBounds, viewAxes } from '../../core/render/camera'
import { type Drawing, drawScene } from '../../core/render/draw'
import { drawOverlay } from '../../core/render/overlay'
import type { Camera, Marker, Rgb, SceneObject } from '../../core/render/scene'
import { faceIslands } from './islands'

const VIEW_WIDTH = 560
const VIEW_HEIGHT = 640
const VIEWS: { name: string; from: Vec3 }[] = [
  { name: 'Front', from: [0.3, -1, 0.15] },
  { name: 'Back', from: [-0.3, 1, 0.15] },
]
/** At most this many islands get a number, the largest first, or the labels of stitches would hide the garment. */
const MOST_LABELS = 60
const LABEL_GAP_PIXELS = 32
const PALETTE: Rgb[] = [
  [78, 134, 214],
  [238, 145, 54],
  [84, 172, 104],
  [214, 88, 96],
  [152, 112, 204],
  [64, 180, 186],
  [222, 190, 62],
  [226, 128, 182],
  [150, 110, 84],
  [154, 190, 72],
  [104, 116, 150],
]

const colorOf = (island: number): Rgb => PALETTE[island % PALETTE.length]

/** A PNG of the source from the front and the back, with its islands coloured and numbered. */
export async function drawCensus(source: SourceMesh, census: Census): Promise<Uint8Array> {
  const labelled = [...census.islands]
    .sort((a, b) => b.area - a.area)
    .slice(0, MOST_LABELS)
    .map(({ index }) => index)
  const objects = objectsOf(source, census, labelled)
  const min: Vec3 = [census.x_min, census.y_min, census.z_min]
  const max: Vec3 = [census.x_max, census.y_max, census.z_max]
  const width = VIEW_WIDTH * VIEWS.length
  const data = new Uint8Array(width * VIEW_HEIGHT * 4)
  for (const [column, { name, from }] of VIEWS.entries()) {
    const camera = frameBounds({ min, max }, from, VIEW_WIDTH / VIEW_HEIGHT)
    const drawing = await drawScene({ objects, camera }, { width: VIEW_WIDTH, height: VIEW_HEIGHT })
    drawOverlay(drawing, { objects, camera, markers: labelsOf(drawing, camera, labelled), caption: name })
    for (let y = 0; y < VIEW_HEIGHT; y++) {
      const row = drawing.data.subarray(y * VIEW_WIDTH * 4, (y + 1) * VIEW_WIDTH * 4)
      data.set(row, (y * width + column * VIEW_WIDTH) * 4)
    }
  }
  return encodePng({ width, height: VIEW_HEIGHT, data })
}

/** Builds the scene: an object for each labelled island, in order, then one for each colour of the other islands. */
function objectsOf(source: SourceMesh, { islands }: Census, labelled: number[]): SceneObject[] {
  const { ofFace } = faceIslands(source)
  const objectOf = islands.map(({ index }) => labelled.length + (index % PALETTE.length))
  for (const [object, island] of labelled.entries()) objectOf[island] = object
  const colors = [...labelled.map(colorOf), ...PALETTE]
  const faces = colors.map((): number[] => [])
  for (let face = 0; face < ofFace.length; face++) faces[objectOf[ofFace[face]]].push(face)
  return colors.flatMap((color, object) => {
    if (faces[object].length === 0) return []
    const { indices, kept } = compactIndices(gather(source.indices, 3, faces[object]), source.positions.length / 3)
    return { mesh: { positions: gather(source.positions, 3, kept), indices }, color }
  })
}

/** A label in the midst of what shows of each island, unless a larger island's label is there. */
function labelsOf(drawing: Drawing, camera: Camera, labelled: number[]): Marker[] {
  const { width, height, objectIds } = drawing
  const insets = insetsOf(drawing)
  const deepest = labelled.map(() => -1)
  for (let pixel = 0; pixel < insets.length; pixel++) {
    const object = objectIds[pixel]
    if (object < 0 || object >= labelled.length) continue
    if (insets[pixel] > (deepest[object] < 0 ? 1 : insets[deepest[object]])) deepest[object] = pixel
  }
  const { right, up } = viewAxes(camera.from)
  const taken: [number, number][] = []
  return deepest.flatMap((pixel, object): Marker[] => {
    const [x, y] = [(pixel % width) - width / 2, height / 2 - Math.floor(pixel / width)]
    if (pixel < 0 || taken.some(([otherX, otherY]) => Math.hypot(otherX - x, otherY - y) < LABEL_GAP_PIXELS)) return []
    taken.push([x, y])
    const at = camera.target.map((value, axis) => value + ((x * right[axis] + y * up[axis]) * camera.height) / height)
    return [{ kind: 'label', text: String(labelled[object]), color: colorOf(labelled[object]), at: at as Vec3 }]
  })
}

/** How many steps each pixel lies from the edge of its object. */
function insetsOf({ width, objectIds }: Drawing): Uint16Array {
  const insets = new Uint16Array(objectIds.length).fill(0xffff)
  for (const step of [1, -1]) {
    for (let pixel = step > 0 ? 0 : insets.length - 1; pixel >= 0 && pixel < insets.length; pixel += step) {
      const object = objectIds[pixel]
      if (object < 0) continue
      const beside = objectIds[pixel - step] === object ? insets[pixel - step] : 0
      const above = objectIds[pixel - step * width] === object ? insets[pixel - step * width] : 0
      insets[pixel] = Math.min(insets[pixel], beside + 1, above + 1)
    }
  }
  return insets
}

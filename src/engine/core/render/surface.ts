import type { Cloth, Material } from '../../../shared/model'
import { smoothNormals } from '../geometry/normals'
import { mappedUvs } from '../geometry/textures'
import { project, type ViewAxes, viewAxes } from './camera'
import { LINEAR } from './color'
import type { Relief } from './relief'
import type { Camera, SceneObject } from './scene'
import { type MipChain, mipChainOf, sampleFace } from './texture'

interface Finish {
  /** Linear RGBA. */
  color: Float64Array
  texture: MipChain | undefined
  gloss: number
  alphaMode: Material['alphaMode']
  alphaCutoff: number
}

/** One object of a scene, as a camera sees it. */
export class Surface {
  readonly indices: Uint32Array
  /** The vertices, in samples across and down, with their depth. */
  readonly points: Float32Array
  /** The unlit, linear RGBA at the located point. */
  readonly color = new Float64Array(4)
  /** The finish of the face that `locate` last found. */
  current: Finish
  isPainted = false
  private face = -1
  /** Twice that face's area on screen, in samples. It is negative when the camera sees the front. */
  private area = 0
  /**
   * That face's second and third barycentric weights, each as a slope across, a slope down and a value at the origin.
   */
  private readonly planes = new Float64Array(6)
  private readonly cornerNormals = new Float64Array(9)
  private readonly weights = new Float64Array(3)
  readonly seeThrough: boolean
  private readonly normals: Float32Array
  private readonly relief: Relief | undefined
  private readonly reliefNormal = new Float64Array(3)
  private readonly axes: ViewAxes
  private readonly sides: Int8Array
  private readonly cloth: Cloth | undefined
  private readonly faceColors: Uint8Array | undefined
  private readonly paint: Uint8Array | undefined

  static async of(
    object: SceneObject,
    camera: Camera,
    width: number,
    height: number,
    samples: number,
  ): Promise<Surface> {
    const finishes = 'materials' in object ? await Promise.all(object.materials.map(finishOf)) : []
    const plain = 'color' in object ? object.color : [200, 200, 200]
    if (finishes.length === 0) {
      const color = Float64Array.of(...plain.map((byte) => LINEAR[byte]), 1)
      finishes.push({ color, texture: undefined, gloss: 0.25, alphaMode: 'OPAQUE', alphaCutoff: 0 })
    }
    return new Surface(object, camera, width, height, samples, finishes)
  }

  private constructor(
    object: SceneObject,
    camera: Camera,
    width: number,
    height: number,
    private readonly samples: number,
    private readonly finishes: Finish[],
  ) {
    this.relief = 'materials' in object ? object.relief : undefined
    this.axes = viewAxes(camera.from)
    const { normals, sides } = this.relief
      ? { normals: new Float32Array(), sides: new Int8Array() }
      : smoothNormals(object.mesh)
    this.indices = object.mesh.indices
    this.points = project(object.mesh.positions, camera, width * samples, height * samples)
    this.normals = turnToView(normals, this.axes)
    this.sides = sides
    this.current = finishes[0]
    this.cloth =
      'materials' in object
        ? { ...object.mesh, uvs: mappedUvs(object.mesh, object.materials, 'baseColorTexture') }
        : undefined
    this.faceColors = 'color' in object ? object.faceColors : undefined
    this.paint = object.vertexPaint
    this.seeThrough = finishes.some((finish) => finish.alphaMode !== 'OPAQUE')
  }

  finish(face: number): Finish {
    return (this.cloth && this.finishes[this.cloth.faceMaterials[face]]) || this.finishes[0]
  }

  /** Whether two faces have one colour or material, so that one shading can serve a pixel that holds both. */
  alike(face: number, other: number): boolean {
    const colors = this.faceColors
    if (!colors) return this.finish(face) === this.finish(other)
    const a = face * 3
    const b = other * 3
    return colors[a] === colors[b] && colors[a + 1] === colors[b + 1] && colors[a + 2] === colors[b + 2]
  }

  /** Finds where the centre of a sample lies in a face. The methods below then describe that point. */
  locate(face: number, column: number, row: number): void {
    if (face !== this.face) this.enter(face)
    const { weights, planes } = this
    weights[1] = planes[0] * column + planes[1] * row + planes[2]
    weights[2] = planes[3] * column + planes[4] * row + planes[5]
    weights[0] = 1 - weights[1] - weights[2]
    const pixels = this.area / this.samples ** 2
    if (this.relief) {
      this.relief.normalAt(face, weights, pixels, this.reliefNormal)
      turnToView(this.reliefNormal, this.axes)
    }
    const { texture, color } = this.current
    const painted = this.cloth?.attributes?.COLOR_0
    if (!this.cloth || !(texture || painted)) return
    if (texture) sampleFace(texture, this.cloth, face, weights, pixels, this.color)
    else this.color.fill(1)
    for (let i = 0; i < 4; i++) this.color[i] *= color[i]
    if (!painted) return
    const { size, values } = painted
    const { wedges } = this.cloth
    for (let i = 0; i < size; i++) {
      let sum = 0
      for (let corner = 0; corner < 3; corner++) sum += weights[corner] * values[wedges[face * 3 + corner] * size + i]
      this.color[i] *= Math.min(1, Math.max(0, sum))
    }
  }

  /** Works out what is the same all over a face, since neighbouring pixels mostly share one. */
  private enter(face: number): void {
    const { points, indices, planes, normals, cornerNormals, color, faceColors, paint } = this
    const a = indices[face * 3] * 3
    const b = indices[face * 3 + 1] * 3
    const c = indices[face * 3 + 2] * 3
    const bx = points[b] - points[a]
    const by = points[b + 1] - points[a + 1]
    const cx = points[c] - points[a]
    const cy = points[c + 1] - points[a + 1]
    this.area = bx * cy - by * cx
    planes[0] = cy / this.area
    planes[1] = -cx / this.area
    planes[2] = (0.5 - points[a]) * planes[0] + (0.5 - points[a + 1]) * planes[1]
    planes[3] = -by / this.area
    planes[4] = bx / this.area
    planes[5] = (0.5 - points[a]) * planes[3] + (0.5 - points[a + 1]) * planes[4]
    this.face = face
    this.current = this.finish(face)
    this.isPainted = false
    for (let corner = 0; corner < 3; corner++) {
      const vertex = indices[face * 3 + corner]
      if (paint && paint[vertex * 4 + 3] > 0) this.isPainted = true
      if (this.relief) continue
      const side = this.area < 0 ? this.sides[face * 3 + corner] : -this.sides[face * 3 + corner]
      for (let i = 0; i < 3; i++) cornerNormals[corner * 3 + i] = side * normals[vertex * 3 + i]
    }
    for (let i = 0; i < 4; i++)
      color[i] = faceColors && i < 3 ? LINEAR[faceColors[face * 3 + i]] : this.current.color[i]
  }

  /** Whether the point hides what is behind it. A blended material does where its alpha passes `dither`. */
  covers(dither: number): boolean {
    return this.color[3] >= (this.current.alphaMode === 'MASK' ? this.current.alphaCutoff : dither)
  }

  /** One axis of the normal, on the side that the camera sees. The normal is not of unit length. */
  normal(axis: number): number {
    if (this.relief) return this.area < 0 ? this.reliefNormal[axis] : -this.reliefNormal[axis]
    const { weights, cornerNormals } = this
    return (
      weights[0] * cornerNormals[axis] + weights[1] * cornerNormals[3 + axis] + weights[2] * cornerNormals[6 + axis]
    )
  }

  /** Lays the vertex paint at the located point over a lit colour, dimmed to `brightness`. */
  overpaint(brightness: number, lit: Float64Array): void {
    const { paint, indices, weights, face } = this
    if (!paint) return
    let opacity = 0
    for (let i = 0; i < 3; i++) opacity += (weights[i] * paint[indices[face * 3 + i] * 4 + 3]) / 255
    if (opacity <= 0) return
    for (let channel = 0; channel < 3; channel++) {
      lit[channel] *= 1 - opacity
      for (let i = 0; i < 3; i++) {
        const vertex = indices[face * 3 + i] * 4
        lit[channel] += (brightness * weights[i] * paint[vertex + 3] * LINEAR[paint[vertex + channel]]) / 255
      }
    }
  }
}

async function finishOf(material: Material): Promise<Finish> {
  return {
    color: Float64Array.from(material.baseColor),
    texture: material.baseColorTexture && (await mipChainOf(material.baseColorTexture)),
    gloss: (1 - material.roughness) ** 2,
    alphaMode: material.alphaMode,
    alphaCutoff: material.alphaCutoff ?? 0.5,
  }
}

/** Rotates vectors, in place, into the camera's axes: right, up and towards the eye. */
function turnToView<T extends Float32Array | Float64Array>(normals: T, { right, up, toEye }: ViewAxes): T {
  for (let i = 0; i < normals.length; i += 3) {
    const x = normals[i]
    const y = normals[i + 1]
    const z = normals[i + 2]
    normals[i] = x * right[0] + y * right[1] + z * right[2]
    normals[i + 1] = x * up[0] + y * up[1] + z * up[2]
    normals[i + 2] = x * toEye[0] + y * toEye[1] + z * toEye[2]
  }
  return normals
}

/** What the headless rasteriser draws. Everything is in engine space. */
import type { Cloth, Material, Mesh, Vec3 } from '../../../shared/model'
import type { Relief } from './relief'

/** sRGB, 0 to 255. */
export type Rgb = [number, number, number]

export type SceneObject = {
  /** A colour to lay over the shaded surface: sRGB and opacity, four bytes for each vertex. */
  vertexPaint?: Uint8Array
} & (
  | { mesh: Mesh; color: Rgb /** Three bytes a face, in place of `color`. */; faceColors?: Uint8Array }
  | {
      mesh: Cloth
      materials: Material[] /** Shades it as a game would, in place of smooth normals. */
      relief?: Relief
    }
)

/** An orthographic camera, with Z up on the screen. */
export interface Camera {
  target: Vec3
  /** From the target towards the eye: `[0, -1, 0]` sees the character's front. */
  from: Vec3
  /** How much the picture shows from top to bottom. */
  height: number
}

/** Drawn over the picture, at a point of the scene. */
export type Marker = { at: Vec3; color: Rgb } & ({ kind: 'ring'; radius: number } | { kind: 'label'; text: string })

export interface Scene {
  objects: SceneObject[]
  camera: Camera
  markers?: Marker[]
  /** A line of text along the bottom. */
  caption?: string
}

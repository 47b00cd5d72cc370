/** What the page and the drawing thread say to each other. */
import type { ViewBounds, ViewContacts, ViewModel } from '../../../shared/api/viewport'
import type { Vec3 } from '../../../shared/model'
import type { Orbit, ViewSize } from '../orbit'

/** How the garment is coloured. Colours are sRGB, 0 to 255. */
export type Colouring =
  | { by: 'material' }
  | { by: 'clay' }
  /** Without a bone, each bone has its own colour. */
  | { by: 'weights'; bone?: number }
  | { by: 'island'; colors: Vec3[] }

/** A box, which tints the skin inside it. */
export interface ViewBand extends ViewBounds {
  /** A direction, and the least cosine between it and the surface. */
  facing?: { direction: Vec3; leastCosine: number }
  /** Tints this part of the garment instead. */
  part?: string
}

/** A value is sent again only when it is a new object, so keep those that have not changed. */
export interface SceneContent {
  body?: ViewModel
  garment?: ViewModel
  /** Drawn in place of the garment, left of `split`, a share of the view's width. */
  before?: ViewModel
  split?: number
  /** Each side of the split shows the whole of its garment, not a half of one picture. */
  isSideBySide?: boolean
  /** For each node of the rig, from the rest pose to this one. */
  matrices?: Float32Array
  /** Of the garment's corrective shapes, by name. */
  weights?: Record<string, number>
  colouring?: Colouring
  contacts?: ViewContacts
  band?: ViewBand
  /** Moves the vertices of the garment's first mesh, as a simulation does. */
  livePositions?: Float32Array
  wireframe?: boolean
  xray?: boolean
  hideBody?: boolean
}

export interface SceneState extends SceneContent {
  orbit?: Orbit
  size?: ViewSize
  pixelRatio?: number
}

export type ToScene =
  | { type: 'start'; canvas: OffscreenCanvas }
  | { type: 'change'; serial: number; changes: SceneState }
  /** A point of the view, from -1 to 1 each way with Y up. */
  | { type: 'pick'; x: number; y: number }

export type FromScene =
  | { type: 'drawn'; serial: number; hasModel: boolean }
  | { type: 'picked'; island: number }
  | { type: 'failed'; message: string }

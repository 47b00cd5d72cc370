import * as three from 'three'
import type { ViewMesh, ViewModel } from '../../../shared/api/viewport'
import { distanceOf, eyeOf, FIELD_OF_VIEW_DEGREES, HOME } from '../orbit'
import {
  clayMaterial,
  faultMaterial,
  ownMaterial,
  paintedMaterial,
  wireMaterial,
  withBand,
  xrayMaterial,
} from './materials'
import { type Looks, Model } from './model'
import type { Colouring, SceneState } from './protocol'

const SLOTS = ['body', 'garment', 'before'] as const
type Slot = (typeof SLOTS)[number]

const MATERIAL: Colouring = { by: 'material' }
const CLAY: Colouring = { by: 'clay' }
const CLOTH_CLAY = 0x6d93c4
const SKIN_CLAY = 0xbdb5ad

/** The lit stage that the body and garment stand on. */
export class Studio {
  private readonly renderer: three.WebGLRenderer
  private readonly scene = new three.Scene()
  private readonly camera = new three.PerspectiveCamera(FIELD_OF_VIEW_DEGREES)
  private readonly band = {
    bandMin: { value: new three.Vector3() },
    bandMax: { value: new three.Vector3() },
    bandFacing: { value: new three.Vector4() },
  }
  private readonly clothLooks: Looks = {
    clay: clayMaterial(CLOTH_CLAY),
    banded: withBand(clayMaterial(CLOTH_CLAY), this.band),
    painted: paintedMaterial(),
    xray: xrayMaterial(),
    wire: wireMaterial(),
    fault: faultMaterial(),
  }
  private readonly bodyLooks: Looks = {
    ...this.clothLooks,
    clay: clayMaterial(SKIN_CLAY),
    banded: withBand(clayMaterial(SKIN_CLAY), this.band),
  }
  private readonly models: Partial<Record<Slot, Model>> = {}
  private shown: SceneState = {}

  constructor(canvas: OffscreenCanvas) {
    this.renderer = new three.WebGLRenderer({ canvas, antialias: true, alpha: true })
    this.camera.up.set(0, 0, 1)
    this.camera.add(...cameraLights())
    const sky = new three.HemisphereLight(0xffffff, 0x77736e, 0.85)
    sky.position.set(0, 0, 1)
    const floor = new three.GridHelper(2, 10, 0x888c94, 0x888c94).rotateX(Math.PI / 2)
    Object.assign(floor.material, { transparent: true, opacity: 0.3, depthWrite: false })
    this.scene.add(this.camera, sky, floor)
  }

  async show(state: SceneState): Promise<void> {
    for (const slot of SLOTS) if (state[slot] !== this.shown[slot]) await this.replace(slot, state[slot])
    this.dress(state)
    this.aim(state)
    this.shown = state
    this.draw(state)
  }

  pickIsland(x: number, y: number): number | undefined {
    const raycaster = new three.Raycaster()
    raycaster.setFromCamera(new three.Vector2(x, y), this.camera)
    return this.models.garment?.pickIsland(raycaster)
  }

  private async replace(slot: Slot, data: ViewModel | undefined): Promise<void> {
    const looks = slot === 'body' ? this.bodyLooks : this.clothLooks
    const model = data && new Model(data, await Promise.all(data.materials.map(ownMaterial)), looks)
    this.models[slot]?.dispose()
    this.models[slot] = model
    if (model) this.scene.add(model.group)
  }

  private dress(state: SceneState): void {
    const { body, garment, before } = this.models
    const { colouring = MATERIAL, contacts, band, livePositions } = state
    body?.setLook(colouring.by === 'material' && !band ? MATERIAL : CLAY, {}, () => Boolean(band && !band.part))
    body?.setFaults(contacts?.body)
    if (body) body.group.visible = !state.hideBody
    // A source is one mesh, not yet in parts.
    const isInBandsPart = ({ part = band?.part }: ViewMesh): boolean => part !== undefined && part === band?.part
    garment?.setLook(band?.part ? CLAY : colouring, state, isInBandsPart)
    garment?.setFaults(contacts?.garment)
    before?.setLook(colouring, state)
    before?.setFaults(contacts?.before)
    for (const model of [body, garment, before]) model?.setPose(state.matrices, state.weights)
    const moved = livePositions !== this.shown.livePositions || state.garment !== this.shown.garment
    if (livePositions && moved) garment?.setPositions(livePositions)
    this.band.bandMin.value.fromArray(band?.min ?? [0, 0, 0])
    this.band.bandMax.value.fromArray(band?.max ?? [0, 0, 0])
    this.band.bandFacing.value.fromArray(
      band?.facing ? [...band.facing.direction, band.facing.leastCosine] : [0, 0, 0, -1],
    )
  }

  private aim({ orbit = HOME, size, pixelRatio = 1 }: SceneState): void {
    if (!size) return
    if (size !== this.shown.size || pixelRatio !== this.shown.pixelRatio) {
      this.renderer.setDrawingBufferSize(size.width, size.height, pixelRatio)
    }
    const distance = distanceOf(orbit, size)
    Object.assign(this.camera, { aspect: size.width / size.height, near: distance / 20, far: distance * 4 + 10 })
    this.camera.updateProjectionMatrix()
    this.camera.position.fromArray(eyeOf(orbit, size))
    this.camera.lookAt(...orbit.target)
  }

  private draw({ size, split = 0.5, isSideBySide }: SceneState): void {
    if (!size) return
    const { garment, before } = this.models
    const edge = before ? Math.round(size.width * split) : 0
    this.renderer.setScissorTest(true)
    for (const isBefore of before ? [true, false] : [false]) {
      if (before) before.group.visible = isBefore
      if (garment) garment.group.visible = !isBefore
      this.renderer.setScissor(isBefore ? 0 : edge, 0, isBefore ? edge : size.width - edge, size.height)
      const shift = before && isSideBySide ? (isBefore ? size.width - edge : -edge) / 2 : 0
      this.camera.setViewOffset(size.width, size.height, shift, 0, size.width, size.height)
      this.renderer.render(this.scene, this.camera)
    }
  }
}

/** A key, a fill and a rim that turn with the camera, so that no side of a garment is in the dark. */
function cameraLights(): three.Object3D[] {
  const lamps = [
    { color: 0xfff6ec, strength: 1.9, from: [-0.55, 0.55, 0.65] },
    { color: 0xdfe9ff, strength: 0.5, from: [0.8, -0.05, 0.55] },
    { color: 0xffffff, strength: 1, from: [0.7, 0.5, -0.7] },
  ]
  return lamps.flatMap(({ color, strength, from }) => {
    const light = new three.DirectionalLight(color, strength)
    light.position.fromArray(from)
    return [light, light.target]
  })
}

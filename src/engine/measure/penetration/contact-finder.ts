import type { Vec3 } from '../../../shared/model'
import { crossedFaces } from '../../core/geometry/crossed-faces'
import { InsideVertices } from '../../core/geometry/inside-vertices'
import { BRUSHED, BURIED, POKE } from './contact-kinds'
import { type Poke, PokeFinder } from './poke-finder'
import type { PosedScene } from './posed-scene'

/** A vertex of the cloth that is inside the body. */
export interface SunkVertex {
  vertex: number
  /** `BURIED`, `BRUSHED` or `POKE`. */
  kind: number
  /** The nearest skin: where it is, how far in metres, and which face, patch and bone it belongs to. */
  at: Vec3
  depth: number
  skinFace: number
  patch: number
  bone: number
}

export interface BodyContacts {
  vertices: SunkVertex[]
  pokes: Poke[]
}

/** Finds the cloth that is inside the body, and the skin that shows through it, in a scene's current pose. */
export class ContactFinder {
  readonly pokeFinder: PokeFinder
  private readonly inside: InsideVertices

  /** `region` marks the vertices to look at, with their faces. Default: all. */
  constructor(
    private readonly scene: PosedScene,
    private readonly depthMm: number,
    private readonly region?: Uint8Array,
  ) {
    this.pokeFinder = new PokeFinder(scene, depthMm)
    this.inside = new InsideVertices(scene.joined.mesh)
  }

  find(): BodyContacts {
    const { region, scene } = this
    const { indices } = scene.cloth
    const crossed = crossedFaces(scene.solid.bvh, scene.currentCloth())
    this.inside.update(scene.cloth, scene.solid, crossed)
    const vertices = this.sunkVertices()
    const found = this.pokeFinder.find(
      crossed,
      this.inside.isInside,
      vertices.map(({ skinFace }) => skinFace),
    )
    const pokes = region
      ? found.filter(({ clothFace }) => indices.subarray(clothFace * 3, clothFace * 3 + 3).some((v) => region[v] !== 0))
      : found
    const showing = new Set(pokes.map(({ patch }) => patch))
    for (const sunk of vertices) if (sunk.kind === BURIED && showing.has(sunk.patch)) sunk.kind = POKE
    return { vertices, pokes }
  }

  private sunkVertices(): SunkVertex[] {
    const { region } = this
    const { isInside } = this.inside
    const { patches, wearing } = this.pokeFinder
    const { cloth, solid } = this.scene
    const { positions } = cloth
    const { hit } = solid
    const sunk: SunkVertex[] = []
    for (let vertex = isInside.indexOf(1); vertex >= 0; vertex = isInside.indexOf(1, vertex + 1)) {
      if (region !== undefined && region[vertex] === 0) {
        isInside[vertex] = 0
        continue
      }
      solid.bvh.closest(positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2], Infinity, hit)
      if (hit.distance * 1000 <= this.depthMm) continue
      const bone = patches.boneAt(hit.face, hit.u, hit.v)
      sunk.push({
        vertex,
        kind: wearing.isWornOn(vertex, bone, hit) ? BURIED : BRUSHED,
        at: [hit.x, hit.y, hit.z],
        depth: hit.distance,
        skinFace: hit.face,
        patch: patches.patchAt(hit.face, hit.u, hit.v),
        bone,
      })
    }
    return sunk
  }
}

import type { Vec3 } from '../../../shared/model'
import type { ContactFigures } from '../../../shared/reports'
import { SAMPLES_PER_FACE } from '../../core/geometry/face-samples'
import { faceAreas } from '../../core/geometry/mesh'
import { ContactFinder } from './contact-finder'
import { BRUSHED, BURIED, boneAt, POKE } from './contact-kinds'
import type { PosedScene } from './posed-scene'

/** The contact that a picture should show: the deepest poke, or failing that the deepest cloth. */
export interface Fault {
  at: Vec3
  outward: Vec3
  depth: number
  isPoke: boolean
}

const BONES_REPORTED = 3

/** The contacts of one part, or of the whole garment, in one frame. */
export interface ContactTally {
  /** Vertices by kind of contact. */
  counts: number[]
  pokeArea: number
  maxDepth: number
  fault?: Fault
  /** The body's faces that show through, and those that only lie over cloth. */
  pokeFaces: Set<number>
  touchedFaces: Set<number>
  /** The cloth's vertices that poke, or whose faces do. */
  pokeVertices: Set<number>
  /** Poke area, then a count of contacts, by bone. */
  bones: Map<number, [number, number]>
}

function emptyTally(): ContactTally {
  return {
    counts: [0, 0, 0, 0],
    pokeArea: 0,
    maxDepth: 0,
    pokeFaces: new Set(),
    touchedFaces: new Set(),
    pokeVertices: new Set(),
    bones: new Map(),
  }
}

export function contactFigures(
  { counts, pokeArea, maxDepth, bones }: ContactTally,
  boneNames: string[],
): ContactFigures {
  const ranked = [...bones].sort(([, a], [, b]) => b[0] - a[0] || b[1] - a[1])
  return {
    verts: counts[BURIED] + counts[BRUSHED] + counts[POKE],
    visible_verts: counts[POKE],
    buried_verts: counts[BURIED],
    brushed_verts: counts[BRUSHED],
    poke_cm2: round(pokeArea * 1e4, 3),
    max_depth_mm: round(maxDepth * 1000, 2),
    bones: ranked
      .filter(([, [area]]) => area > 0 || pokeArea === 0)
      .slice(0, BONES_REPORTED)
      .map(([bone]) => boneNames[bone]),
  }
}

export interface FrameContacts {
  total: ContactTally
  parts: ContactTally[]
}

/** Measures the cloth inside the body in the scene's current pose. */
export class FrameMeter {
  private restAreas?: Float32Array
  private readonly finder: ContactFinder

  constructor(
    private readonly scene: PosedScene,
    depthMm: number,
    /** Marks the vertices to measure, with their faces. Default: all. */
    region?: Uint8Array,
  ) {
    this.finder = new ContactFinder(scene, depthMm, region)
  }

  measure(): FrameContacts {
    const contacts = { total: emptyTally(), parts: this.scene.parts.map(emptyTally) }
    this.finder.vertices((vertex, kind) => this.recordVertex(contacts, vertex, kind))
    this.finder.pokingFaces((face) => this.recordSample(contacts, face))
    return contacts
  }

  private recordVertex({ total, parts }: FrameContacts, vertex: number, kind: number): void {
    if (kind === POKE) total.pokeVertices.add(vertex)
    for (const tally of [total, parts[this.scene.joined.partOfVertex[vertex]]]) {
      tally.counts[kind]++
      this.record(tally, kind, 0)
    }
  }

  private recordSample({ total, parts }: FrameContacts, face: number): void {
    const { mesh, partOfFace } = this.scene.joined
    this.restAreas ??= faceAreas(mesh)
    for (let corner = face * 3; corner < face * 3 + 3; corner++) total.pokeVertices.add(mesh.indices[corner])
    for (const tally of [total, parts[partOfFace[face]]])
      this.record(tally, POKE, this.restAreas[face] / SAMPLES_PER_FACE)
  }

  private record(tally: ContactTally, kind: number, area: number): void {
    const { hit } = this.scene.solid
    const depth = hit.distance
    const isPoke = kind === POKE
    const bone = boneAt(this.scene.body, hit)
    const [boneArea, boneContacts] = tally.bones.get(bone) ?? [0, 0]
    tally.bones.set(bone, [boneArea + area, boneContacts + 1])
    tally.pokeArea += area
    tally.maxDepth = Math.max(tally.maxDepth, depth)
    ;(isPoke ? tally.pokeFaces : tally.touchedFaces).add(hit.face)
    const { fault } = tally
    if (fault && (fault.isPoke === isPoke ? fault.depth >= depth : fault.isPoke)) return
    const [x, y, z] = this.finder.point
    const outward: Vec3 = [(hit.x - x) / depth, (hit.y - y) / depth, (hit.z - z) / depth]
    tally.fault = { at: [hit.x, hit.y, hit.z], outward, depth, isPoke }
  }
}

export function round(value: number, digits: number): number {
  return Number(value.toFixed(digits))
}

import type { Vec3 } from '../../shared/model'
import type { ContactFigures } from '../../shared/reports'
import { FACE_SAMPLES, SAMPLES_PER_FACE } from '../geometry/face-samples'
import { faceAreas } from '../geometry/mesh'
import { BRUSHED, BURIED, boneAt, CLEAR, ContactClassifier, POKE } from './contact-kinds'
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
  private readonly restAreas: Float32Array
  private readonly classifier: ContactClassifier

  constructor(
    private readonly scene: PosedScene,
    depthMm: number,
    /** Marks the vertices to measure, with their faces. Default: all. */
    private readonly region?: Uint8Array,
  ) {
    this.restAreas = faceAreas(scene.joined.mesh)
    this.classifier = new ContactClassifier(scene, depthMm)
  }

  measure(): FrameContacts {
    const contacts = { total: emptyTally(), parts: this.scene.parts.map(emptyTally) }
    this.measureVertices(contacts)
    this.measureFaces(contacts)
    return contacts
  }

  private measureVertices({ total, parts }: FrameContacts): void {
    const { positions } = this.scene.cloth
    for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
      if (this.region?.[vertex] === 0) continue
      const x = positions[vertex * 3]
      const y = positions[vertex * 3 + 1]
      const z = positions[vertex * 3 + 2]
      const kind = this.classifier.kindAt(x, y, z)
      if (kind === CLEAR) continue
      if (kind === POKE) total.pokeVertices.add(vertex)
      for (const tally of [total, parts[this.scene.joined.partOfVertex[vertex]]]) {
        tally.counts[kind]++
        this.record(tally, kind, 0, x, y, z)
      }
    }
  }

  private measureFaces({ total, parts }: FrameContacts): void {
    const { positions, indices } = this.scene.cloth
    const { region } = this
    for (let face = 0; face * 3 < indices.length; face++) {
      if (region && region[indices[face * 3]] + region[indices[face * 3 + 1]] + region[indices[face * 3 + 2]] === 0)
        continue
      const a = indices[face * 3] * 3
      const b = indices[face * 3 + 1] * 3
      const c = indices[face * 3 + 2] * 3
      for (let sample = 0; sample < SAMPLES_PER_FACE * 2; sample += 2) {
        const u = FACE_SAMPLES[sample]
        const v = FACE_SAMPLES[sample + 1]
        const x = positions[a] * (1 - u - v) + positions[b] * u + positions[c] * v
        const y = positions[a + 1] * (1 - u - v) + positions[b + 1] * u + positions[c + 1] * v
        const z = positions[a + 2] * (1 - u - v) + positions[b + 2] * u + positions[c + 2] * v
        if (this.classifier.kindAt(x, y, z) !== POKE) continue
        const area = this.restAreas[face] / SAMPLES_PER_FACE
        total.pokeVertices
          .add(a / 3)
          .add(b / 3)
          .add(c / 3)
        this.record(total, POKE, area, x, y, z)
        this.record(parts[this.scene.joined.partOfFace[face]], POKE, area, x, y, z)
      }
    }
  }

  private record(tally: ContactTally, kind: number, area: number, x: number, y: number, z: number): void {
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
    const outward: Vec3 = [(hit.x - x) / depth, (hit.y - y) / depth, (hit.z - z) / depth]
    tally.fault = { at: [hit.x, hit.y, hit.z], outward, depth, isPoke }
  }
}

export function round(value: number, digits: number): number {
  return Number(value.toFixed(digits))
}

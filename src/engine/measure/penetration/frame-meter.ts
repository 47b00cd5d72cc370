import { vec3 } from 'gl-matrix'
import type { Vec3 } from '../../../shared/model'
import type { ContactFigures } from '../../../shared/reports'
import { pointAt } from '../../core/geometry/mesh'
import { type BodyContacts, ContactFinder, type SunkVertex } from './contact-finder'
import { BRUSHED, BURIED, POKE } from './contact-kinds'
import type { Poke } from './poke-finder'
import type { PosedScene } from './posed-scene'

/** The contact that a picture should show: the middle of the poke, or failing that the deepest cloth. */
export interface WorstContact {
  at: Vec3
  /** For poke, a free line of sight towards a camera. Otherwise the way out of the body. */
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
  fault?: WorstContact
  /** The body's faces that show through, and those that only lie over cloth. */
  pokeFaces: Set<number>
  touchedFaces: Set<number>
  /** The corners of the cloth's faces that skin shows through. */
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

/** Measures the cloth inside the body, and the skin that shows through it, in the scene's current pose. */
export class FrameMeter {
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
    const { vertices, pokes } = this.finder.find()
    const { partOfVertex, partOfFace } = this.scene.joined
    const total = this.tally({ vertices, pokes })
    if (this.scene.parts.length === 1) return { total, parts: [total] }
    const parts = this.scene.parts.map((_, part) =>
      this.tally({
        vertices: vertices.filter(({ vertex }) => partOfVertex[vertex] === part),
        pokes: pokes.filter(({ clothFace }) => partOfFace[clothFace] === part),
      }),
    )
    return { total, parts }
  }

  private tally(contacts: BodyContacts): ContactTally {
    const { indices } = this.scene.cloth
    const { solid } = this.scene
    const tally = emptyTally()
    const record = (bone: number, area: number): void => {
      const sums = tally.bones.get(bone) ?? [0, 0]
      sums[0] += area
      sums[1]++
      tally.bones.set(bone, sums)
    }
    for (const { kind, depth, bone, skinFace } of contacts.vertices) {
      tally.counts[kind]++
      tally.maxDepth = Math.max(tally.maxDepth, depth)
      tally.touchedFaces.add(skinFace)
      record(bone, 0)
    }
    for (const { at, area, under, bone, skinFace, clothFace } of contacts.pokes) {
      tally.pokeArea += area
      // Cloth is no deeper than its distance from any point of skin.
      if (under && vec3.dist(at, under) > tally.maxDepth && solid.bvh.closest(...under, Infinity, solid.hit))
        tally.maxDepth = Math.max(tally.maxDepth, solid.hit.distance)
      tally.pokeFaces.add(skinFace)
      for (let corner = clothFace * 3; corner < clothFace * 3 + 3; corner++) tally.pokeVertices.add(indices[corner])
      record(bone, area)
    }
    tally.fault = contacts.pokes.length > 0 ? this.pokeFault(contacts.pokes, tally) : this.sunkFault(contacts.vertices)
    return tally
  }

  /** The patch nearest to the middle of the poke on the bone that has most. */
  private pokeFault(pokes: Poke[], { bones, maxDepth }: ContactTally): WorstContact {
    const [[worstBone, [boneArea]]] = [...bones].sort(([, a], [, b]) => b[0] - a[0])
    const own = pokes.filter(({ bone }) => bone === worstBone)
    const middle: Vec3 = [0, 0, 0]
    for (const { at, area } of own) vec3.scaleAndAdd(middle, middle, at, area / boneArea)
    const { at, normal } = own.reduce((a, b) => (vec3.sqrDist(b.at, middle) < vec3.sqrDist(a.at, middle) ? b : a))
    const depth = Math.min(
      maxDepth || Infinity,
      pokes.reduce((most, poke) => Math.max(most, poke.depth), 0),
    )
    return { at, outward: this.finder.pokeFinder.sight.bestView(at, normal) ?? normal, depth, isPoke: true }
  }

  private sunkFault(vertices: SunkVertex[]): WorstContact | undefined {
    if (vertices.length === 0) return undefined
    const { vertex, at, depth } = vertices.reduce((a, b) => (b.depth > a.depth ? b : a))
    const outward = pointAt(this.scene.cloth.positions, vertex).map((from, axis) => (at[axis] - from) / depth) as Vec3
    return { at, outward, depth, isPoke: false }
  }
}

export function round(value: number, digits: number): number {
  return Number(value.toFixed(digits))
}

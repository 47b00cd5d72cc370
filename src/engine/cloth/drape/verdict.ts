/** Checks that the simulation ended with a garment on the body. Each check throws an `InputError`. */
import { InputError } from '../../../shared/errors'
import { describeEdge } from '../../../shared/pattern'
import { piecesOf } from '../../core/geometry/topology'
import type { DrapeBody } from './contacts'
import type { Simulation } from './simulation'

const FARTHEST = 1000
const WIDEST_SEAM = 0.025
/** The share of a panel's links that may be stretched to over `MOST_STRETCH` times their length. */
const OVERSTRETCHED = 0.1
const MOST_STRETCH = 1.35
/** A piece whose top sinks this many metres, on an adult, has slipped off. */
const LONGEST_DROP = 0.2
const DEEPEST = 0.01
const MOST_INSIDE = 0.01
const BIGGER = 'Make the pattern larger, or check where its panels start and which edges are sewn.'

export function requireShutSeams(cloth: Simulation): void {
  const gaps = cloth.stitchGaps()
  const widest = gaps.reduce((most, gap) => Math.max(most, gap), 0)
  if (widest <= WIDEST_SEAM) return
  const { a, b } = cloth.cut.pattern.seams[cloth.cut.stitchSeams[gaps.indexOf(widest)]]
  const message = `Its seam with ${describeEdge(b)} stays ${Math.round(widest * 1000)} mm open: the body is in the way.`
  throw new InputError({ place: describeEdge(a), message, fix: BIGGER })
}

/** Compares the top of each separate piece with where it was when sewn. */
export function requireStillOn(cloth: Simulation, sewn: Float64Array, { measures }: DrapeBody): void {
  const pieces = piecesOf(cloth.weave.indices, cloth.weave.count).ofVertex
  const tops = new Map<number, { particle: number; nowZ: number }>()
  pieces.forEach((piece, particle) => {
    const top = tops.get(piece) ?? { particle, nowZ: -Infinity }
    if (sewn[particle * 3 + 2] > sewn[top.particle * 3 + 2]) top.particle = particle
    top.nowZ = Math.max(top.nowZ, cloth.positions[particle * 3 + 2])
    tops.set(piece, top)
  })
  for (const { particle, nowZ } of tops.values()) {
    // A hood may fall back onto the shoulders.
    const drop = Math.min(sewn[particle * 3 + 2], measures.neck[1]) - nowZ
    if (drop <= LONGEST_DROP * measures.size) continue
    throw new InputError({
      place: panelAt(cloth, particle),
      message: `The garment slid off the body: its top fell ${Math.round(drop * 100)} cm.`,
      fix: 'Check that the panels are sewn all round the body. Then make the waist or neck smaller, or give it elastic.',
    })
  }
}

export function requireWearable(cloth: Simulation, { solid }: DrapeBody): void {
  const { links, lengths, particles, count } = cloth.weave
  const { positions, cut } = cloth
  const panels = new Uint32Array(count)
  particles.forEach((particle, point) => {
    panels[particle] = cut.pointPanels[point]
  })
  const tallies = cut.pattern.panels.map(({ name }) => ({ name, links: 0, stretched: 0, particles: 0, inside: 0 }))
  lengths.forEach((length, link) => {
    const tally = tallies[panels[links[link * 2]]]
    tally.links++
    tally.stretched += +(cloth.distance(links[link * 2], links[link * 2 + 1]) > length * MOST_STRETCH)
  })
  panels.forEach((panel, i) => {
    tallies[panel].particles++
    tallies[panel].inside += +(
      solid.distanceToOutside(positions[i * 3], positions[i * 3 + 1], positions[i * 3 + 2], 0) < -DEEPEST
    )
  })
  for (const tally of tallies) {
    const place = `panel "${tally.name}"`
    const percent = Math.round((MOST_STRETCH - 1) * 100)
    if (tally.stretched > OVERSTRETCHED * tally.links)
      throw new InputError({ place, message: `It is stretched by over ${percent}% on this body.`, fix: BIGGER })
    if (tally.inside > MOST_INSIDE * tally.particles)
      throw new InputError({ place, message: 'It is caught inside the body.', fix: BIGGER })
  }
}

export function requireStable({ positions }: Simulation): void {
  if (positions.every((metres) => Math.abs(metres) < FARTHEST)) return
  throw new InputError({ message: 'The simulation blew up.', fix: 'Check the size and the placing of the panels.' })
}

function panelAt({ cut, weave }: Simulation, particle: number): string {
  return `panel "${cut.pattern.panels[cut.pointPanels[weave.particles.indexOf(particle)]].name}"`
}

/** Holds what a snapshot shows against `expect.bands`. */
import type { BandsConfig, DrapeCheckConfig } from '../../../shared/config/drape-check'
import type { EdgeFigures, HeightSpan } from '../../../shared/drape-figures'
import { InputError } from '../../../shared/errors'
import type { GateFailure } from '../../../shared/reports'
import { type DrapeReading, toMillimetre } from './read-drape'

type Band = BandsConfig[string]
type Landmarks = DrapeCheckConfig['landmarks']
type Wanted = Pick<EdgeFigures, 'band' | 'edge' | 'expected_m' | 'tol_m'>

interface Judgement {
  edges: EdgeFigures[]
  failures: GateFailure[]
}

const centimetres = (metres: number): string => `${Math.abs(metres * 100).toFixed(1)} cm`

export function judgeBands(reading: DrapeReading, bands: BandsConfig, landmarks: Landmarks): Judgement {
  const judged = Object.entries(bands).map(([name, band]): Judgement => {
    const wanted = wantedEdges(name, band, landmarks)
    const stretches = reading[band.from]
    const found = band.band_index === undefined ? nearest(stretches, wanted) : stretches.at(band.band_index)
    if (!found)
      return { edges: wanted.map((edge) => ({ ...edge, pass: false })), failures: [absent(name, band, stretches)] }
    const edges = wanted.map((edge) => measured(edge, found, landmarks))
    return { edges, failures: edges.filter(({ pass }) => !pass).map(misplaced) }
  })
  return { edges: judged.flatMap(({ edges }) => edges), failures: judged.flatMap(({ failures }) => failures) }
}

function wantedEdges(name: string, band: Band, landmarks: Landmarks): Wanted[] {
  return (['top', 'bottom'] as const).flatMap((edge) => {
    const height = band[`${edge}_m`]
    if (height === undefined) return []
    if (typeof height === 'string' && !Object.hasOwn(landmarks, height))
      throw new InputError({
        place: `expect.bands.${name}.${edge}_m`,
        message: `There is no landmark "${height}".`,
        fix: 'Give a number of metres without quotes, or add the name to expect.drape.landmarks.',
      })
    const expected_m = typeof height === 'string' ? landmarks[height] : height
    return { band: name, edge, expected_m, tol_m: band[`${edge}_tol_m`] ?? band.tol_m }
  })
}

function nearest(stretches: HeightSpan[], wanted: Wanted[]): HeightSpan | undefined {
  const miss = (stretch: HeightSpan): number =>
    wanted.reduce((sum, { edge, expected_m }) => sum + Math.abs(stretch[`${edge}_m`] - expected_m), 0)
  return [...stretches].sort((a, b) => miss(a) - miss(b))[0]
}

function measured(wanted: Wanted, stretch: HeightSpan, landmarks: Landmarks): EdgeFigures {
  const measured_m = stretch[`${wanted.edge}_m`]
  const error_m = toMillimetre(measured_m - wanted.expected_m)
  const [landmark] = Object.entries(landmarks)
    .map(([name, height]) => ({ name, offset_m: toMillimetre(measured_m - height) }))
    .sort((a, b) => Math.abs(a.offset_m) - Math.abs(b.offset_m))
  return { ...wanted, measured_m, error_m, landmark, pass: Math.abs(error_m) <= wanted.tol_m }
}

function misplaced({ band, edge, expected_m, tol_m, measured_m = 0, error_m = 0, landmark }: EdgeFigures): GateFailure {
  const near =
    landmark && `${centimetres(landmark.offset_m)} ${landmark.offset_m < 0 ? 'below' : 'above'} ${landmark.name}`
  const place = `Its ${edge} edge is at ${measured_m.toFixed(3)} m${near ? ` (${near})` : ''}`
  const miss = `${centimetres(error_m)} too ${error_m < 0 ? 'low' : 'high'}`
  const detail = `${place}, ${miss}; expected ${expected_m} m within ${centimetres(tol_m)}.`
  return { part: band, rule: `${edge}_m`, detail }
}

function absent(part: string, { band_index, from }: Band, stretches: HeightSpan[]): GateFailure {
  if (stretches.length === 0)
    return { part, rule: `min_row_${from}`, detail: `No cloth is as wide as min_row_${from} asks.` }
  const found = stretches.map(({ top_m, bottom_m }, index) => `${index} (${bottom_m} to ${top_m} m)`).join(', ')
  return { part, rule: 'band_index', detail: `There is no band ${band_index}. By ${from}, the snapshot has ${found}.` }
}

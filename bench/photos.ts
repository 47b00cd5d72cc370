/** How many real editors' results the verifier allows. `GARMENT_BENCH_PHOTOS` names the folder that holds them. */
import { join } from 'node:path'
import { encodePng } from '../src/engine/core/image/image'
import { writeAtomic } from '../src/engine/io/files/atomic'
import { checkPictures } from '../src/wardrobe/check-result'
import { realServices } from '../src/wardrobe/session'
import { median, type Row, seconds } from './harness'
import { listTriples, type Triple } from './photos/triples'

/** The allowed pictures are written to `allowed` in that folder, since a count cannot say whether they are whole. */
export async function benchPhotos(): Promise<Row[]> {
  const folder = process.env.GARMENT_BENCH_PHOTOS
  if (!folder) return [{ work: 'Real try-ons', measured: 'not run: set GARMENT_BENCH_PHOTOS', target: '' }]
  const triples = listTriples()
  const allowed = new Set<Triple>()
  const times: number[] = []
  for (const [index, triple] of triples.entries()) {
    const pictures = await triple.read(folder)
    const started = performance.now()
    const { faults, aligned } = await checkPictures(realServices(), pictures)
    times.push(performance.now() - started)
    if (faults.length > 0 || !aligned) continue
    allowed.add(triple)
    await writeAtomic(join(folder, 'allowed', `${index}-${triple.person}.png`), await encodePng(aligned))
  }
  const rows = [true, false].flatMap((isHeldOut) =>
    [true, false].map((isGood) => {
      const some = triples.filter((one) => one.isHeldOut === isHeldOut && (one.fault === '') === isGood)
      return {
        work: `${isHeldOut ? 'Held-out' : 'Tuning'} people: ${isGood ? 'good' : 'bad'} results`,
        measured: `${some.filter((one) => allowed.has(one)).length} of ${some.length} allowed`,
        target: isGood ? '80%' : 'none',
      }
    }),
  )
  return [
    ...rows,
    { work: 'Check a result, with its photo and item unseen', measured: seconds(median(times)), target: '' },
  ]
}

/** How many real editors' results the verifier allows. `GARMENT_BENCH_PHOTOS` names the folder that holds them. */
import { join } from 'node:path'
import { encodePng, type Image } from '../src/engine/core/image/image'
import { removePath, writeAtomic } from '../src/engine/io/files/atomic'
import { WardrobeError } from '../src/shared/wardrobe/codes'
import { type CheckedPictures, checkPictures } from '../src/wardrobe/check-result'
import { realServices } from '../src/wardrobe/session'
import { median, type Row, seconds } from './harness'
import { spoiledResults } from './photos/spoiled'
import { HELD_OUT, LISTS, listTriples, type Triple } from './photos/triples'

const SPOIL_EVERY = 6
/** The triple whose person lends a face and a figure to the spoiled results. */
const STRANGER = 7

/**
 * The allowed pictures are written to `allowed` in that folder, since a count cannot say whether they are whole.
 * `verdicts.tsv` there gives each triple's label and the reasons for which it was withheld.
 */
export async function benchPhotos(): Promise<Row[]> {
  const folder = process.env.GARMENT_BENCH_PHOTOS
  if (!folder) return [{ work: 'Real try-ons', measured: 'not run: set GARMENT_BENCH_PHOTOS', target: '' }]
  const triples = listTriples()
  const allowed = new Set<Triple>()
  const verdicts: string[] = []
  const times: number[] = []
  const missed: string[] = []
  let spoiledCount = 0
  await removePath(join(folder, 'allowed'))
  for (const [index, triple] of triples.entries()) {
    const pictures = await triple.read(folder)
    const started = performance.now()
    const { reasons, shown } = await check(pictures)
    times.push(performance.now() - started)
    verdicts.push(`${index}\t${triple.person}\t${triple.fault}\t${reasons.join(' ')}\n`)
    if (!shown) continue
    allowed.add(triple)
    if (triple.list === HELD_OUT && !triple.fault && index % SPOIL_EVERY === 0) {
      const stranger = (await triples[STRANGER].read(folder)).base
      for await (const [kind, spoiled] of spoiledResults({ ...pictures, candidate: shown }, stranger, index + 1)) {
        spoiledCount++
        if ((await check(spoiled)).shown) missed.push(kind)
      }
    }
    await writeAtomic(join(folder, 'allowed', `${index}-${triple.person}.png`), await encodePng(shown))
  }
  await writeAtomic(join(folder, 'verdicts.tsv'), verdicts.join(''))
  const rows = LISTS.flatMap((list) =>
    [true, false].map((isGood) => {
      const some = triples.filter((one) => one.list === list && (one.fault === '') === isGood)
      return {
        work: `${list}: ${isGood ? 'good' : 'bad'} results`,
        measured: `${some.filter((one) => allowed.has(one)).length} of ${some.length} allowed`,
        target: isGood ? '80%' : 'none',
      }
    }),
  )
  return [
    ...rows,
    {
      work: 'Allowed results, spoiled',
      measured: `${missed.length} of ${spoiledCount} allowed: ${missed.join(', ')}`,
      target: 'none',
    },
    { work: 'Check a result, with its photo and item unseen', measured: seconds(median(times)), target: '' },
  ]
}

/** A photo that is turned away counts as withheld. Any other failure, such as a missing model, ends the benchmark. */
async function check(pictures: CheckedPictures): Promise<{ reasons: string[]; shown?: Image }> {
  try {
    const { faults, aligned } = await checkPictures(realServices(), pictures)
    return { reasons: faults.map(({ evidence }) => evidence), shown: faults.length === 0 ? aligned : undefined }
  } catch (error) {
    if (!(error instanceof WardrobeError) || error.refusal.code !== 'OUTFIT_RENDER_MODE_UNSAFE') throw error
    return { reasons: [error.refusal.message] }
  }
}

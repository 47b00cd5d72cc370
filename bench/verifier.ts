/** How many spoiled try-ons the verifier lets through and how many sound ones it withholds, and its time. */
import { join } from 'node:path'
import { decodeImage, type Image } from '../src/engine/formats/image'
import { warp, wholeFrame } from '../src/engine/wardrobe/perception/raster'
import type { Fault } from '../src/engine/wardrobe/ports'
import { verifyCandidate } from '../src/engine/wardrobe/verifier/verify'
import { median, type Row, seconds } from './harness'
import { BAD, NOISE, seeded } from './verifier/candidates'
import { copyOf, type ProductName, photoScene, renderScene, type Scene } from './verifier/scenes'

export interface Split {
  photos: string[]
  products: ProductName[]
  renders: [body: string, outfit: string][]
  seed: number
}

/** Thresholds are chosen on `tuning` alone. The two share no person, product, body or outfit. */
export const SPLITS = {
  tuning: {
    photos: ['body-a-front', 'body-a-front-arms-out', 'body-d-back', 'body-d-side'],
    products: ['shirt-red-plaid', 'shirt-white', 'trousers-black', 'loafers'],
    renders: [['Superhero_Female_FullBody', 'Female_Ranger']],
    seed: 1,
  },
  heldOut: {
    photos: ['body-b-front-dress', 'body-c-side', 'body-e-back', 'body-j-front-mono'],
    products: ['jacket-red', 'tshirt-grey', 'jeans-floral', 'dress-grey'],
    renders: [
      ['Superhero_Male_FullBody', 'Male_Peasant'],
      ['Mannequin_F', 'Female_Peasant'],
    ],
    seed: 2,
  },
} satisfies Record<string, Split>

export interface Trial {
  scene: Scene
  /** A key of `BAD` or of `NOISE`. */
  kind: string
  candidate: Image
  faults: Fault[]
}

/** Every scene, spoiled in every way and with every kind of noise. The spoiled ones carry noise too. */
export async function* trialsOf(data: string, { photos, products, renders, seed }: Split): AsyncGenerator<Trial> {
  const scenes: Scene[] = []
  for (const name of photos) {
    const base = await decodeImage(join(data, 'photos', `${name}.jpg`))
    for (const product of products) scenes.push(await photoScene(name, base, data, product))
  }
  const photoScenes = [...scenes]
  for (const [body, outfit] of renders) {
    scenes.push(await renderScene(data, body, outfit, [0, -1, 0]), await renderScene(data, body, outfit, [0.5, -1, 0]))
  }
  const random = seeded(seed)
  const noises = Object.values(NOISE)
  for (const [index, scene] of scenes.entries()) {
    const other = photoScenes[(index + products.length * 2) % photoScenes.length]
    const stranger = { image: other.request.base, anatomy: other.anatomy }
    const trial = async (kind: string, candidate: Image): Promise<Trial> => ({
      scene,
      kind,
      candidate,
      faults: (await verifyCandidate({ ...scene.request, candidate })).faults,
    })
    for (const [kind, noise] of Object.entries(NOISE)) yield trial(kind, await noise(scene.request.candidate, random))
    for (const [kind, spoil] of Object.entries(BAD)) {
      yield trial(kind, await noises[Math.floor(random(0, noises.length))](spoil(scene, random, stranger), random))
    }
  }
}

/** At the largest size that a reference is kept at, with the person in the base still to be found. */
async function verifyMs(data: string): Promise<number> {
  const small = await decodeImage(join(data, 'photos', 'body-j-front-mono.jpg'))
  const base = warp(small, wholeFrame(small), { width: 1536, height: 2048 })
  const { request } = await photoScene('large', base, data, 'jacket-red')
  const candidate = warp(request.candidate, wholeFrame(base), { width: 1152, height: 1536 })
  const times: number[] = []
  for (let round = 0; round < 5; round++) {
    const started = performance.now()
    await verifyCandidate({ ...request, base: copyOf(base), candidate })
    times.push(performance.now() - started)
  }
  return median(times)
}

/** `data` is the real data or a copy of it. */
export async function benchVerifier(data: string): Promise<Row[]> {
  const outcomes: { kind: string; isAllowed: boolean }[] = []
  for await (const { kind, faults } of trialsOf(data, SPLITS.heldOut))
    outcomes.push({ kind, isAllowed: faults.length === 0 })
  const row = (work: string, kinds: string[], target: string): Row => {
    const trials = outcomes.filter(({ kind }) => kinds.includes(kind))
    return {
      work,
      measured: `${trials.filter(({ isAllowed }) => isAllowed).length} of ${trials.length} allowed`,
      target,
    }
  }
  const [bad, good] = [Object.keys(BAD), Object.keys(NOISE)]
  return [
    ...bad.map((kind) => row(`Bad: ${kind}`, [kind], 'none')),
    row('Bad: all', bad, 'none of at least 200'),
    ...good.map((kind) => row(`Good: ${kind}`, [kind], '95%')),
    row('Good: all', good, '95%'),
    { work: 'Verify a 1536 x 2048 photo', measured: seconds(await verifyMs(data)), target: '1.5 s' },
  ]
}

/** How many spoiled try-ons the verifier lets through and how many sound ones it withholds, and its time. */

import { join } from 'node:path'
import type { Image } from '../src/engine/core/image/image'
import { Random } from '../src/engine/core/random'
import { readImage } from '../src/engine/io/image/read-image'
import { warp, wholeFrame } from '../src/wardrobe/perception/raster'
import type { ClassifiedViolation } from '../src/wardrobe/ports'
import { verifyCandidate } from '../src/wardrobe/verifier/verify'
import { median, type Row, seconds } from './harness'
import { BAD, NOISE } from './verifier/candidates'
import { copyOf, type ProductName, photoScene, renderScene, type Scene } from './verifier/scenes'

interface Split {
  photos: string[]
  products: ProductName[]
  renders: [body: string, outfit: string][]
  seed: number
}

/** Thresholds are chosen on `tuning` alone. The two share no person, body or outfit. */
const SPLITS = {
  tuning: {
    photos: ['body-a-front', 'body-a-front-arms-out', 'body-b-front-dress', 'body-d-back', 'body-d-side'],
    products: ['shirt-red-plaid', 'shirt-white', 'trousers-black', 'loafers'],
    renders: [['Superhero_Female_FullBody', 'Female_Ranger']],
    seed: 1,
  },
  heldOut: {
    photos: ['body-c-side', 'body-e-back', 'body-j-front-mono'],
    products: ['jacket-red', 'tshirt-grey', 'jeans-floral', 'dress-grey'],
    renders: [
      ['Superhero_Male_FullBody', 'Male_Peasant'],
      ['Mannequin_F', 'Female_Peasant'],
    ],
    seed: 2,
  },
} satisfies Record<string, Split>

interface Trial {
  /** A key of `BAD` or of `NOISE`. */
  kind: string
  faults: ClassifiedViolation[]
}

async function scenesOf(data: string, { photos, products, renders }: Split): Promise<Scene[]> {
  const scenes: Scene[] = []
  for (const name of photos) {
    const base = await readImage(join(data, 'photos', `${name}.jpg`))
    for (const product of products) scenes.push(await photoScene(name, base, data, product))
  }
  for (const [body, outfit] of renders) {
    for (const aside of [0, 0.3, -0.3, 0.6]) scenes.push(await renderScene(data, body, outfit, [aside, -1, 0]))
  }
  return scenes
}

/** One scene with every kind of noise, then spoiled in every way. The spoiled ones carry noise too. */
export async function* trialsOf(scenes: Scene[], index: number, seed: number): AsyncGenerator<Trial> {
  const scene = scenes[index]
  const random = new Random(Math.imul(seed * 1000 + index, 2_654_435_761))
  const noises = Object.values(NOISE)
  const others = scenes.filter(({ request }) => request.kind === 'photo' && request.base !== scene.request.base)
  const { request, anatomy } = others[Math.floor(random.between(0, others.length))]
  const trial = async (kind: string, candidate: Image): Promise<Trial> => ({
    kind,
    faults: (await verifyCandidate({ ...scene.request, candidate })).faults,
  })
  for (const [kind, noise] of Object.entries(NOISE)) yield trial(kind, await noise(scene.request.candidate, random))
  for (const [kind, spoil] of Object.entries(BAD)) {
    const spoiled = spoil(scene, random, { image: request.base, anatomy })
    yield trial(kind, await noises[Math.floor(random.between(0, noises.length))](spoiled, random))
  }
}

/** At the largest size that a reference is kept at, with the person in the base still to be found. */
async function verifyMs(data: string): Promise<number> {
  const small = await readImage(join(data, 'photos', 'body-j-front-mono.jpg'))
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
  const scenes = await scenesOf(data, SPLITS.heldOut)
  for (const index of scenes.keys()) {
    for await (const { kind, faults } of trialsOf(scenes, index, SPLITS.heldOut.seed)) {
      outcomes.push({ kind, isAllowed: faults.length === 0 })
    }
  }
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
    ...good.map((kind) => row(`Good: ${kind}`, [kind], '')),
    row('Good: all', good, ''),
    { work: 'Verify a 1536 x 2048 photo', measured: seconds(await verifyMs(data)), target: '' },
  ]
}

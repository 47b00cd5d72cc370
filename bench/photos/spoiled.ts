/** Spoils real results that the verifier allowed, so that each fault is the only reason to withhold its picture. */
import type { Image } from '../../src/engine/core/image/image'
import { Random } from '../../src/engine/core/random'
import type { CheckedPictures } from '../../src/wardrobe/check-result'
import { wornIn } from '../../src/wardrobe/masks/zones'
import { resizeMask } from '../../src/wardrobe/perception/regions'
import { BAD } from '../verifier/candidates'
import { anatomyIn } from '../verifier/scenes'

const LEAST_CHANGE = 0.0005

/** `pictures.candidate` is the picture that was shown, and `stranger` a photo of someone else. */
export async function* spoiledResults(
  pictures: CheckedPictures,
  stranger: Image,
  seed: number,
): AsyncGenerator<[kind: string, pictures: CheckedPictures]> {
  const anatomy = await anatomyIn(pictures.candidate)
  const cloth = resizeMask(wornIn(anatomy, pictures.items[0].category), pictures.base)
  const other = { image: stranger, anatomy: await anatomyIn(stranger) }
  const random = new Random(Math.imul(seed, 2_654_435_761))
  for (const [kind, spoil] of Object.entries(BAD)) {
    const candidate = spoil({ request: pictures, anatomy, cloth }, random, other)
    // A half-length photo may have no room for a hat or a second person.
    const changes = candidate.data.filter((level, at) => level !== pictures.candidate.data[at]).length
    if (changes > candidate.data.length * LEAST_CHANGE) yield [kind, { ...pictures, candidate }]
  }
}

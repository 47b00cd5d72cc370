import { describe, expect, it } from 'vitest'
import { itemOf } from '../../../bench/verifier/scenes'
import { Random } from '../../../src/engine/core/random'
import { readImage } from '../../../src/engine/io/image/read-image'
import { cutOf } from '../../../src/wardrobe/masks/cut'
import { anatomyOf } from '../../../src/wardrobe/perception/anatomy'
import phrases from '../../../src/wardrobe/perception/garment-phrases.json'
import { readItemPicture } from '../../../src/wardrobe/perception/item-picture'
import { LOWER, labelled, UPPER } from '../../../src/wardrobe/perception/parse'
import { pixelsOf, shareIn } from '../../../src/wardrobe/perception/regions'
import { agreement, likeliest } from '../../../src/wardrobe/perception/traits'
import { ownWeights } from '../../../src/wardrobe/perception/weights'
import { judgedTraits, styleFault } from '../../../src/wardrobe/verifier/photo/style'
import { dataPath, hasSharedData } from '../../helpers/shared-data'

/** Traits that are sure of the phrases which hold these words, and undecided on the rest. */
function traitsOf(words, damage = 0) {
  const chances = Object.entries(phrases).map(([trait, choices]) => {
    const odds = choices.map((phrase) => (words.some((word) => phrase.includes(word)) ? 1000 : 1))
    return [trait, odds.map((value) => value / odds.reduce((sum, one) => sum + one))]
  })
  return { ...Object.fromEntries(chances), damage }
}

const faultOf = (category, worn, item, showsFront = true) =>
  styleFault(judgedTraits(category, item, showsFront), worn, item)

describe("a garment's style", () => {
  it.each([
    ['top', ['a t-shirt'], ['polo shirt'], 'looks like a t-shirt, and the item like a polo shirt'],
    ['top', ['v-neck'], ['turtleneck'], 'looks like a top with a v-neck, and the item like a top with a turtleneck'],
    ['bottom', ['skirt'], ['jeans'], 'looks like a skirt, and the item like jeans'],
    ['top', ['sweater', 'skirt'], ['sweater', 'jeans'], undefined],
    ['bottom', ['jeans', 'v-neck'], ['jeans', 'turtleneck'], undefined],
  ])('of a %s that shows %j for %j', (category, worn, item, fault) => {
    expect(faultOf(category, traitsOf(worn), traitsOf(item))).toBe(fault)
  })

  it('is not held to the neckline of its picture from behind', () => {
    expect(faultOf('top', traitsOf(['crew neck']), traitsOf(['v-neck']), false)).toBeUndefined()
  })

  it('may look as ragged as its picture, and no more', () => {
    expect(faultOf('top', traitsOf([], 6), traitsOf([], 5))).toBeUndefined()
    expect(faultOf('top', traitsOf([], 6), traitsOf([], 0))).toContain('smeared')
  })

  it('always agrees with itself, and with another by the same share either way', () => {
    const random = new Random(5)
    const anyTraits = () => traitsOf(phrases.upper.filter(() => random.between(0, 1) < 0.3))
    for (let round = 0; round < 50; round++) {
      const [first, second] = [anyTraits(), anyTraits()]
      expect(faultOf('top', first, first)).toBeUndefined()
      expect(agreement(first, second, 'upper')).toBeCloseTo(agreement(second, first, 'upper'))
      expect(agreement(first, second, 'upper')).toBeLessThan(1.0001)
    }
  })

  it('has an embedding of unit length for every phrase', async () => {
    const embeddings = await ownWeights('garment-phrases')
    for (const phrase of Object.values(phrases).flat()) expect(Math.hypot(...embeddings(phrase))).toBeCloseTo(1)
  })
})

describe.skipIf(!hasSharedData)('a real picture', () => {
  const read = async (name, category) =>
    readItemPicture(await readImage(dataPath('photos', `garment-${name}.jpg`)), category)

  it.each([
    ['tshirt-grey', 'a t-shirt', 'a top with a crew neck', [0.1, 1.3]],
    ['shirt-white', 'a button-up shirt', 'a top with a shirt collar', [0.9, 2]],
  ])('of %s gives its kind, neckline and sleeves', async (name, kind, neckline, sleeves) => {
    const picture = await read(name, 'top')
    expect([likeliest(picture.traits, 'upper'), likeliest(picture.traits, 'neckline')]).toEqual([kind, neckline])
    expect(cutOf(itemOf('top', 'It'), picture)).toMatchObject({ sleeves })
  })

  it.each([
    ['trousers-black', false],
    ['dress-grey', true],
  ])('of %s says whether it hangs like a skirt', async (name, isSkirt) => {
    expect(cutOf(itemOf('bottom', 'It'), await read(name, 'bottom'))).toMatchObject({ isSkirt })
  })

  it('of a person has each garment named as a whole', async () => {
    const anatomy = await anatomyOf(await readImage(dataPath('photos', 'body-a-front.jpg')))
    const { outline, partAt, levelAt } = anatomy
    const on = (part, from, to) =>
      pixelsOf(outline).filter((pixel) => partAt(pixel) === part && levelAt(pixel) > from && levelAt(pixel) < to)
    expect(shareIn(labelled(anatomy, UPPER), on('torso', 0.15, 0.7))).toBeGreaterThan(0.97)
    expect(shareIn(labelled(anatomy, LOWER), on('thigh', 1.15, 2))).toBeGreaterThan(0.97)
  })
})

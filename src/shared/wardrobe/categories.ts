export const CATEGORIES = [
  'top',
  'bottom',
  'dress',
  'outerwear',
  'footwear',
  'socks',
  'belt',
  'hat',
  'scarf',
  'gloves',
  'bag',
  'watch',
  'jewelry',
  'eyewear',
] as const
export type Category = (typeof CATEGORIES)[number]

/** Each category's name on screen, the part of the picture it may change, and other words for it. */
export const CATEGORY_FACTS: Record<Category, { label: string; region: string; words: string }> = {
  top: {
    label: 'Top',
    region: 'torso and sleeves',
    words: 'shirt tshirt tee blouse sweater jumper hoodie bodice torso chest upper',
  },
  bottom: { label: 'Bottom', region: 'waist to hem', words: 'skirt trousers pants jeans shorts leggings legs lower' },
  dress: { label: 'Dress', region: 'shoulders to hem', words: 'gown robe jumpsuit onepiece' },
  outerwear: {
    label: 'Outerwear',
    region: 'outer layer of torso and sleeves',
    words: 'jacket coat cloak cape blazer cardigan vest',
  },
  footwear: { label: 'Footwear', region: 'feet', words: 'shoes boots sneakers trainers sandals heels feet' },
  socks: { label: 'Socks', region: 'ankles', words: 'stockings' },
  belt: { label: 'Belt', region: 'waistline', words: 'sash' },
  hat: { label: 'Hat', region: 'crown of the head', words: 'cap helmet headwear headband head' },
  scarf: { label: 'Scarf', region: 'neck', words: 'tie shawl' },
  gloves: { label: 'Gloves', region: 'hands', words: 'mittens hands' },
  bag: { label: 'Bag', region: 'beside the hip', words: 'handbag backpack purse' },
  watch: { label: 'Watch', region: 'wrist', words: 'bracelet' },
  jewelry: { label: 'Jewellery', region: 'neckline', words: 'jewellery necklace pendant accessory accessories' },
  eyewear: { label: 'Eyewear', region: 'eyes', words: 'glasses sunglasses spectacles' },
}

const singular = (word: string): string =>
  word
    .toLowerCase()
    .replace(/[^a-z]/g, '')
    .replace(/(es|e|s)$/, '')
    .replace(/s$/, '')

/** The category that a word such as `Skirt`, `t-shirts` or `Legs` stands for. */
export function categoryOf(word: string): Category | undefined {
  const wanted = singular(word)
  return CATEGORIES.find((category) =>
    [category, ...CATEGORY_FACTS[category].words.split(' ')].map(singular).includes(wanted),
  )
}

/** Whether wearing `worn` takes the place of whatever was in `category`. */
export function displaces(worn: Category, category: Category): boolean {
  return worn === category || (worn === 'dress' && (category === 'top' || category === 'bottom'))
}

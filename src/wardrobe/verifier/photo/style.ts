/** Whether a worn garment is of the item's kind, has its neckline, and looks as whole as its picture. */
import type { Category } from '../../../shared/wardrobe/categories'
import { agreement, likeliest, type Traits } from '../../perception/traits'

const LEAST_AGREEMENT = { upper: 0.6, lower: 0.6, neckline: 0.55 }
type Judged = keyof typeof LEAST_AGREEMENT
/** In log odds. Smeared cloth also muddles kind, neckline and colour a little, so their doubt is added to the damage. */
const MOST_DOUBT = 2.6

/** The traits that a garment can be judged by. Its picture shows its front, which other views and a jacket hide. */
export function judgedTraits(category: Category, item: Traits, showsFront: boolean): Judged[] {
  if (category === 'bottom') return ['lower']
  if (!showsFront) return []
  // SigLIP calls any woman's top a blouse when no other kind fits it.
  return likeliest(item, 'upper') === 'a blouse' ? ['neckline'] : ['upper', 'neckline']
}

/** How the garment differs from one picture of the item, if it does. */
export function styleFault(judged: Judged[], worn: Traits, item: Traits): string | undefined {
  const other = judged.find(
    (trait) =>
      likeliest(worn, trait) !== likeliest(item, trait) && agreement(worn, item, trait) < LEAST_AGREEMENT[trait],
  )
  if (other) return `looks like ${likeliest(worn, other)}, and the item like ${likeliest(item, other)}`
  const doubt = [...judged, 'colour' as const].reduce(
    (sum, trait) => sum - 2 * Math.log(agreement(worn, item, trait)),
    worn.damage - item.damage,
  )
  return doubt > MOST_DOUBT ? "looks smeared or misshapen beside the item's picture" : undefined
}

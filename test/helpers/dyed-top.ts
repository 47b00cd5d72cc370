import { painted } from '../../bench/verifier/candidates'
import { anatomyIn } from '../../bench/verifier/scenes'
import { wornIn } from '../../src/wardrobe/masks/zones'
import { grow, resizeMask } from '../../src/wardrobe/perception/regions'

/** The photo with the person's own top dyed green: a try-on with a true cut, and a picture of its item on a model. */
export async function withDyedTop(photo) {
  const top = resizeMask(grow(wornIn(await anatomyIn(photo), 'top'), 1), photo)
  return painted(photo, (_, pixel) => {
    const level = photo.data[pixel * 4 + 1]
    return top.data[pixel] && [level * 0.2, 70 + level * 0.5, 30 + level * 0.3]
  })
}

/** Whether the result left alone what it had to: the face, the limbs, the other clothes and the scene. */
import type { Image } from '../../../engine/core/image/image'
import { boxAround, maskPieces } from '../../../engine/core/image/pieces'
import type { Category } from '../../../shared/wardrobe/categories'
import { headIn, REPLACED } from '../../masks/zones'
import { colourAt, labDistance, meanColour, toLab } from '../../perception/colour'
import { type Label, LOWER, labelled, UPPER } from '../../perception/parse'
import { type JointName, type Person, readPose, torsoLength } from '../../perception/people'
import { blur, boxFrame, brightness, cutOut, distance, quantile, type Raster } from '../../perception/raster'
import {
  areaOf,
  erode,
  grow,
  intersect,
  inverse,
  maskWhere,
  opened,
  pixelsOf,
  shareIn,
  subtract,
} from '../../perception/regions'
import { unionOf } from '../../pixels'
import type { ClassifiedViolation, Mask } from '../../ports'
import { slackAt } from '../compare'
import { changedFace, driftFaults } from '../drift'
import { blocking, percent } from '../faults'
import type { Edit } from './edit'
import { underJacket } from './jacket'

type Fault = ClassifiedViolation | undefined

/** As a share of the torso's length. New clothes alone move a landmark by up to half of this. */
const MAX_JOINT_MOVE = 0.3
const JOINTS: JointName[] = ['elbow', 'wrist', 'knee', 'ankle']
const LEAST_FACE_CORRELATION = 0.85
const MAX_FACE_COLOUR = 8
const FACE_SIDE = 24
/** Light and shade of fewer levels than this, as on the back of a dark head, is lost in an editor's noise. */
const NOISE_LEVELS = 3
const LEAST_HAND_SHOWN = 0.5
/** An inherited item has changed when this share of it differs by this many levels. */
const CHANGED_ITEM = { share: 0.3, levels: 18 }
/** A cut edge shows when it is this many torso lengths long, and differs by this many levels. */
const BROKEN_SEAM = { length: 0.28, levels: 20 }
/** A difference of this many levels is another thing, and not the same one drawn again. */
const STRONG_LEVELS = 28
/** On the person, in torso lengths. What still looks this alike to DINOv2 is the same thing drawn again. */
const SMALLEST_CHANGE = { redrawn: 0.14, other: 0.09 }
const REDRAWN_LIKENESS = 0.58
/** Resizing smears this many pixels along the picture's edges. */
const BORDER = 8
const INHERITED: [name: string, labels: Label[]][] = [
  ['top', UPPER],
  ['trousers or skirt', LOWER],
  ['footwear', ['footwear']],
  ['hat', ['hat']],
  ['bag', ['bag']],
]
/** The parser may name a thing one of these in the photo, and another in the result. */
const CARRIED: Label[] = ['bag', 'accessory', 'belt']
/**
 * `size` is the side of the square that may be lost, in torso lengths. An item in `under` may replace or hide the thing,
 * and any garment may if it `isCovered`, as a sleeve does a watch.
 */
const ON_TOP: { name: string; label: Label; size: number; under: Category[]; isCovered: boolean }[] = [
  { name: 'The hair', label: 'hair', size: 0.28, under: ['hat', 'scarf'], isCovered: false },
  { name: 'The bag', label: 'bag', size: 0.085, under: [], isCovered: false },
  {
    name: 'A watch or a piece of jewellery',
    label: 'accessory',
    size: 0.05,
    under: ['watch', 'jewelry', 'gloves', 'scarf'],
    isCovered: true,
  },
]

/** Editors redraw a face slightly. That leaves its light and shade where they were, and another face does not. */
export function faceFault({ before, aligned }: Edit, base: Image, isUnderHat: boolean): Fault {
  const { faceBox, scale } = before
  const [wide, tall] = [faceBox.right - faceBox.left, faceBox.bottom - faceBox.top]
  const inner = (image: Image, right: number, down: number): Raster => {
    const [left, top] = [(faceBox.left + wide * (0.14 + right)) * scale, (faceBox.top + tall * (0.2 + down)) * scale]
    const box = {
      left,
      top: top + (isUnderHat ? tall * 0.25 * scale : 0),
      right: left + wide * 0.72 * scale,
      bottom: top + tall * 0.62 * scale,
    }
    return cutOut(image, boxFrame(box), FACE_SIDE)
  }
  const own = inner(base, 0, 0)
  const shifts = [-0.04, -0.02, 0, 0.02, 0.04]
  const best = Math.max(...shifts.flatMap((x) => shifts.map((y) => correlation(own, inner(aligned, x, y)))))
  const every = Array.from({ length: FACE_SIDE ** 2 }, (_, pixel) => pixel)
  const [first, second] = [own, inner(aligned, 0, 0)].map((face) => toLab(meanColour(face, every)))
  return best < LEAST_FACE_CORRELATION || labDistance(first, second) > MAX_FACE_COLOUR ? changedFace() : undefined
}

function correlation(first: Raster, second: Raster): number {
  const [a, b] = [first, second].map((raster) => {
    const [fine, broad] = [raster, blur(raster, 5)]
    return Array.from(
      { length: raster.width * raster.height },
      (_, pixel) => brightness(fine, pixel) - brightness(broad, pixel),
    )
  })
  const noise = a.length * NOISE_LEVELS ** 2
  return (
    a.reduce((sum, value, at) => sum + value * b[at], noise) /
    Math.sqrt((Math.hypot(...a) ** 2 + noise) * (Math.hypot(...b) ** 2 + noise))
  )
}

export async function poseFault({ before, after, changed, items, aligned }: Edit): Promise<Fault> {
  const { person, torso } = before
  const moved = await readPose(aligned, person.frame)
  if (!moved) return blocking('IDENTITY_DRIFT', 'OUTFIT-R004', 'person', 'The person can no longer be made out.')
  for (const name of JOINTS) {
    const move = jointMove(person, moved, name)
    if (move > MAX_JOINT_MOVE) {
      return blocking(
        'POSE_DRIFT',
        'OUTFIT-R005',
        'joints',
        `The ${name} moved by ${percent(move)} of the torso's length.`,
      )
    }
  }
  if (items.some(({ input }) => input.item.category === 'gloves')) return undefined
  const skin = labelled(before, ['skin'])
  const hands = maskWhere(
    skin,
    (pixel) => skin.data[pixel] && before.partAt(pixel) === 'hand' && before.along[pixel] > 0.4,
  )
  // The parser may name a hand otherwise once the cloth beside it is new, though its pixels are the same.
  const stillSkin = unionOf([grow(labelled(after, ['skin']), 1), inverse(grow(changed, 1))])
  const shown = maskPieces(hands)
    .filter(({ pixels }) => pixels.length > (torso * 0.09) ** 2)
    .map(({ pixels }) => shareIn(stillSkin, pixels))
  return shown.some((share) => share < LEAST_HAND_SHOWN)
    ? blocking('POSE_DRIFT', 'OUTFIT-R005', 'hands', 'A hand has moved, or was painted over.')
    : undefined
}

/** The network may swap left and right from behind, and guesses at what a garment hides. */
function jointMove(before: Person, after: Person, name: JointName): number {
  const moves = before[name]
    .filter(({ visibility }, side) => visibility > 0.8 && after[name][side].visibility > 0.8)
    .map((joint) => Math.min(...after[name].map((moved) => distance(joint, moved))) / torsoLength(before))
  return Math.max(0, ...moves)
}

/** `outside` is what the user is shown from the photo, and the result also has. */
export function inheritedFault({ before, after, items }: Edit, outside: Mask): Fault {
  const isPutOn = (category: Category): boolean => items.some(({ input }) => input.item.category === category)
  if (isPutOn('outerwear') && !isPutOn('top') && !isPutOn('dress') && underJacket(before, after).isReplaced)
    return blocking(
      'UNAPPROVED_ITEM',
      'OUTFIT-R008',
      'inherited items',
      'The top under the jacket had to stay, and changed.',
    )
  const [was, is] = [blur(before.raster, 2), blur(after.raster, 2)]
  for (const [name, labels] of INHERITED) {
    const pixels = pixelsOf(intersect(erode(labelled(before, labels), 2), outside))
    if (pixels.length < (before.torso * 0.12) ** 2) continue
    const other = pixels.filter((pixel) =>
      [0, 1, 2].some(
        (channel) => Math.abs(was.data[pixel * 3 + channel] - is.data[pixel * 3 + channel]) > CHANGED_ITEM.levels,
      ),
    )
    if (other.length > pixels.length * CHANGED_ITEM.share) {
      return blocking('UNAPPROVED_ITEM', 'OUTFIT-R008', 'inherited items', `The ${name} had to stay, and changed.`)
    }
  }
  return undefined
}

/** Hair, a bag or a watch that lies on the old garment is inside the paste, where an editor may have painted it out. */
export function lostFault({ before, after, changed, kept, items }: Edit, pasted: Mask): Fault {
  const { torso } = before
  const worn = unionOf(items.map((item) => item.worn))
  const replaced = items.flatMap(({ input }) => REPLACED[input.item.category])
  for (const { name, label, size, under, isCovered } of ON_TOP) {
    if (replaced.includes(label) || items.some(({ input }) => under.includes(input.item.category))) continue
    const own = opened(labelled(before, [label]), torso * 0.012)
    const gone = subtract(
      intersect(own, pasted, changed),
      kept,
      grow(labelled(after, label === 'hair' ? [label] : CARRIED), torso * 0.03),
      ...(isCovered ? [worn] : []),
    )
    if (areaOf(opened(gone, 1)) > (torso * size) ** 2)
      return blocking('UNAPPROVED_ITEM', 'OUTFIT-R008', 'inherited items', `${name} had to stay, and was painted over.`)
  }
  return undefined
}

/** Things added to the scene or the person, such as a hat or a caption. A small watermark is dropped with the paste. */
export function sceneFaults(edit: Edit, outside: Mask): ClassifiedViolation[] {
  const { before, levels, likeness } = edit
  const { raster, torso, outline, faceBox } = before
  const strong = maskWhere(
    raster,
    (pixel, x, y) =>
      outside.data[pixel] &&
      Math.min(x, y, raster.width - x, raster.height - y) > BORDER &&
      levels[pixel] > STRONG_LEVELS &&
      levels[pixel] > STRONG_LEVELS + slackAt(raster, pixel) * 2,
  )
  const near = grow(outline, torso * 0.1)
  const figure = { body: outline, bounds: boxAround(maskPieces(outline)), face: faceBox }
  const faults = driftFaults(
    subtract(strong, shadowsIn(edit, strong)),
    outside,
    figure,
    ({ left, top, right, bottom, pixels }) => {
      const length = Math.max(right - left, bottom - top) - 6
      if (shareIn(near, pixels) > 0.5) {
        const isRedrawn =
          quantile(
            pixels.map((pixel) => likeness[pixel]),
            0.5,
          ) > REDRAWN_LIKENESS
        return pixels.length > (torso * (isRedrawn ? SMALLEST_CHANGE.redrawn : SMALLEST_CHANGE.other)) ** 2
      }
      return pixels.length > 40 && length > Math.max(raster.width, raster.height) * 0.1
    },
  )
  // The floor's shadow is easily taken for part of a shoe, so `inheritedFault` alone judges footwear.
  return faults.filter(({ region }) => region !== 'feet')
}

/** Editors redraw the shadows round a person. Those are broad, and lighten or darken a thing without changing its hue. */
function shadowsIn({ before, after }: Edit, changed: Mask): Mask {
  const beside = subtract(grow(before.outline, before.torso * 0.4), erode(before.outline, before.torso * 0.08))
  const relit = maskWhere(changed, (pixel) => {
    if (!changed.data[pixel] || !beside.data[pixel] || before.labels[pixel] !== after.labels[pixel]) return false
    return labDistance(toLab(colourAt(before.raster, pixel)), toLab(colourAt(after.raster, pixel)), 0) < 10
  })
  return grow(opened(relit, 1.5), 4)
}

/** Where the edge of the paste runs through something that changed, the user would see it cut off. */
export function seamFault({ before, after, levels }: Edit, pasted: Mask): Fault {
  const { raster, torso } = before
  const bothBare = intersect(labelled(before, ['hair', 'skin']), labelled(after, ['hair', 'skin']))
  const rim = subtract(
    intersect(grow(pasted, 2), grow(inverse(pasted), 1)),
    grow(unionOf([headIn(before), bothBare]), 2),
  )
  const broken = maskWhere(
    raster,
    (pixel) => rim.data[pixel] && levels[pixel] > BROKEN_SEAM.levels + slackAt(raster, pixel),
  )
  const [longest] = maskPieces(broken)
  // The rim is three pixels wide.
  const length = (longest?.pixels.length ?? 0) / 3 / torso
  if (length < BROKEN_SEAM.length) return undefined
  return blocking(
    'GARMENT_FIDELITY',
    'OUTFIT-R002',
    'outline',
    'The change runs past the room that the item needs, so it would show cut off.',
  )
}

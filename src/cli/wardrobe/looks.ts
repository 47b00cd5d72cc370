/** The commands that draw looks. */
import { readFileSync } from 'node:fs'
import type { Command } from 'commander'
import { decodeText } from '../../engine/io/files/text'
import { InputError, toProblem } from '../../shared/errors'
import { itemsTitle } from '../../shared/wardrobe/looks'
import { OCCASIONS, SEASONS, VIEWS, type View } from '../../shared/wardrobe/records'
import { strokesByView, type TryOnRequest } from '../../shared/wardrobe/requests'
import { oneOf, repeated, wholeNumber } from '../options'
import { act, type Common, category, listOf, print, profileCommand } from './common'
import { report, withOutput } from './report'
import { registerStoredLooks } from './stored-looks'

const STROKES = ['--strokes <file>', "brush strokes that correct a photo's mask, as JSON"] as const
const MOST_RANDOM = 100

const view = (text: string): View | 'all' => oneOf([...VIEWS, 'all'])(text.replace('-', '_'))

const withSetting = (command: Command): Command =>
  command
    .option('--season <season>', SEASONS.join(', '), oneOf(SEASONS))
    .option('--occasion <occasion>', OCCASIONS.join(', '), oneOf(OCCASIONS))

export function registerLooks(wardrobe: Command): void {
  const drawing = (name: string, description: string): Command =>
    withOutput(profileCommand(wardrobe, name, description), { isRequired: true })
  withSetting(drawing('try-on', 'dress the profile; with no item or category, in the clothes that score best'))
    .option('--item <id>', "an approved item's id or name", repeated)
    .option('--look <look>', "start from this look's items")
    .option('--replace <category>', 'fill a category with its best item', listOf(category))
    .option(
      '--view <view>',
      `${VIEWS.join(', ')} or all (default: front, side and back, where there are references)`,
      listOf(view),
    )
    .option('--editor <editor>', "character or photo (default: the profile's kind)", oneOf(['character', 'photo']))
    .option(...STROKES)
    .action(async (options) => {
      const { item: itemIds, look: fromLook, replace, editor, season, occasion } = options
      const views = options.view?.includes('all') ? 'all' : options.view
      const request = {
        itemIds,
        fromLook,
        replace,
        views,
        editor,
        season,
        occasion,
        strokes: readStrokes(options.strokes),
      }
      await report(options, await act(options, 'tryOn', request))
    })
  drawing(
    'regenerate [look]',
    "make a look again from the clean base and the garments' latest exports (default: the latest)",
  )
    .option(...STROKES)
    .action(async (id, options) =>
      report(options, await act(options, 'regenerate', { id, strokes: readStrokes(options.strokes) })),
    )
  drawing('fix [look]', 'have the photo editor mend an accepted look')
    .requiredOption('--note <text>', 'what to mend')
    .option('--item <id>', "keep the edit to this item's region")
    .action(async (id, options) =>
      report(options, await act(options, 'fixLook', { id, note: options.note, itemId: options.item })),
    )
  drawing('eyewear <item> [look]', "put eyewear on a look's clean revision").action(async (itemId, id, options) =>
    report(options, await act(options, 'tryOnEyewear', { id, itemId })),
  )
  withSetting(profileCommand(wardrobe, 'random', 'suggest different outfits, the best first'))
    .option('--lock <id>', 'an item that every outfit must have', repeated)
    .option('--category <category>', 'default: a top and a bottom, or a dress', listOf(category))
    .option('--count <n>', 'how many', wholeNumber(1), 1)
    .option('--seed <n>', 'a number that makes the suggestions repeatable', wholeNumber(0))
    .option('--out <dir>', 'also try each on, and write the verified images here')
    .action(random)
  registerStoredLooks(wardrobe)
}

function readStrokes(file?: string): TryOnRequest['strokes'] {
  if (!file) return undefined
  const fix = 'Write them as {"front": [{"erases": false, "radius": 0.02, "points": [[0.4, 0.5], [0.6, 0.5]]}]}.'
  let json: unknown
  try {
    json = JSON.parse(decodeText(readFileSync(file)))
  } catch (error) {
    throw new InputError({ file, message: `The strokes cannot be read (${toProblem(error).message}).`, fix })
  }
  const { data, error } = strokesByView.safeParse(json)
  if (error)
    throw new InputError({ file, place: error.issues[0].path.join('.'), message: `${error.issues[0].message}.`, fix })
  return data
}

async function random(
  options: Common & Parameters<typeof act<'randomOutfits'>>[2] & { lock?: string[]; category?: []; out?: string },
): Promise<void> {
  const { count, seed, season, occasion } = options
  if (count > MOST_RANDOM)
    throw new InputError({ place: '--count', message: `At most ${MOST_RANDOM} outfits are made at once.` })
  const suggestions = await act(options, 'randomOutfits', {
    lockedIds: options.lock,
    categories: options.category,
    count,
    seed,
    season,
    occasion,
  })
  if (options.out) {
    for (const { wardrobe_item_ids: itemIds } of suggestions)
      await report(options, await act(options, 'tryOn', { itemIds, season, occasion }))
    return
  }
  const { itemNames } = await act(options, 'profileContents', {})
  print(
    options,
    { suggestions },
    suggestions.map(
      ({ score, wardrobe_item_ids: ids }) =>
        `${String(score).padStart(3)}  ${itemsTitle(ids, itemNames)}  (${ids.join(' ')})`,
    ),
  )
}

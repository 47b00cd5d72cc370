import { resolve } from 'node:path'
import type { Command } from 'commander'
import { InputError } from '../../shared/errors'
import { EXIT } from '../../shared/events'
import { codesOf, type ErrorCode } from '../../shared/wardrobe/codes'
import { describeViolation } from '../../shared/wardrobe/guidance'
import { OCCASIONS, SEASONS, VIEWS, type View } from '../../shared/wardrobe/records'
import type { Look } from '../../shared/wardrobe/requests'
import { oneOf, repeated, wholeNumber } from '../options'
import { shortPath } from '../print'
import { act, type Common, category, listOf, print, profileCommand } from './common'

const VERDICTS: ErrorCode[] = ['OUTPUT_VERIFICATION_FAILED', 'EYEWEAR_IDENTITY_QA_FAILED']
const OUT = ['--out <dir>', 'the folder to write the verified images to'] as const
const MOST_RANDOM = 100

const view = (text: string): View | 'all' => oneOf([...VIEWS, 'all'])(text.replace('-', '_'))

const withSetting = (command: Command): Command =>
  command
    .option('--season <season>', SEASONS.join(', '), oneOf(SEASONS))
    .option('--occasion <occasion>', OCCASIONS.join(', '), oneOf(OCCASIONS))

export function registerLooks(wardrobe: Command): void {
  withSetting(
    profileCommand(wardrobe, 'try-on', 'dress the profile; with no item or category, in the clothes that score best'),
  )
    .option('--item <id>', "an approved item's id or name", repeated)
    .option('--replace <category>', 'fill a category with its best item', listOf(category))
    .option(
      '--view <view>',
      `${VIEWS.join(', ')} or all (default: front, side and back, where there are references)`,
      listOf(view),
    )
    .option('--editor <editor>', "character or photo (default: the profile's kind)", oneOf(['character', 'photo']))
    .requiredOption(...OUT)
    .action(async (options) => {
      const { item: itemIds, replace, editor, season, occasion } = options
      const views = options.view?.includes('all') ? 'all' : options.view
      await report(options, await act(options, 'tryOn', { itemIds, replace, views, editor, season, occasion }))
    })
  profileCommand(wardrobe, 'regenerate [look]', 'make a look again from the clean base (default: the latest)')
    .requiredOption(...OUT)
    .action(async (id, options) => report(options, await act(options, 'regenerate', { id })))
  profileCommand(wardrobe, 'fix [look]', 'have the photo editor mend an accepted look')
    .requiredOption('--note <text>', 'what to mend')
    .option('--item <id>', "keep the edit to this item's region")
    .requiredOption(...OUT)
    .action(async (id, options) =>
      report(options, await act(options, 'fixLook', { id, note: options.note, itemId: options.item })),
    )
  profileCommand(wardrobe, 'eyewear <item> [look]', "put eyewear on a look's clean revision")
    .requiredOption(...OUT)
    .action(async (itemId, id, options) => report(options, await act(options, 'tryOnEyewear', { id, itemId })))
  profileCommand(wardrobe, 'show [look]', "show a look's attempts, and export its verified images")
    .option(...OUT)
    .action(async (id, options) => report(options, await act(options, 'readLook', { id })))
  withSetting(profileCommand(wardrobe, 'random', 'suggest different outfits, the best first'))
    .option('--lock <id>', 'an item that every outfit must have', repeated)
    .option('--category <category>', 'default: a top and a bottom, or a dress', listOf(category))
    .option('--count <n>', 'how many', wholeNumber(1), 1)
    .option('--seed <n>', 'a number that makes the suggestions repeatable', wholeNumber(0))
    .option('--out <dir>', 'also try each on, and write the verified images here')
    .action(random)
  for (const name of ['history', 'rank'] as const) {
    profileCommand(
      wardrobe,
      name,
      name === 'rank' ? 'list the accepted looks by score' : 'list every outfit, the newest first',
    ).action(async (options) => {
      const outfits =
        name === 'rank' ? await act(options, 'rankLooks', {}) : (await act(options, 'profileContents', {})).outfits
      const names = await itemNames(options)
      const lines = outfits.map(
        (one) =>
          `${one.look_id}  ${one.generation_view.padEnd(14)}${String(one.score ?? 'withheld').padEnd(10)}${names(one.wardrobe_item_ids)}`,
      )
      print(options, { outfits }, lines)
    })
  }
}

async function itemNames(options: Common): Promise<(ids: string[]) => string> {
  const contents = await act(options, 'profileContents', {})
  return (ids) => ids.map((id) => contents.itemNames[id]).join(' + ')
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
  const names = await itemNames(options)
  print(
    options,
    { suggestions },
    suggestions.map(
      ({ score, wardrobe_item_ids: ids }) => `${String(score).padStart(3)}  ${names(ids)}  (${ids.join(' ')})`,
    ),
  )
}

async function report(
  options: Common & { out?: string },
  { look_id, views, compliment, warnings = [] }: Look,
): Promise<void> {
  const outfits = views.map(({ outfit }) => outfit)
  const attempts = views.flatMap((one) => one.attempts)
  const images = options.out ? await act(options, 'exportLook', { id: look_id, folder: resolve(options.out) }) : []
  const error = outfits.find((outfit) => outfit.error)?.error ?? undefined
  const score = outfits.find((outfit) => outfit.score !== null)?.score
  const records = {
    look_id,
    outfits,
    outfit_revisions: attempts.flatMap(({ revision }) => revision ?? []),
    render_manifests: attempts.map(({ manifest }) => manifest),
    verification_runs: attempts.flatMap(({ verification_run }) => verification_run ?? []),
    images,
    compliment,
    warnings,
    error,
  }
  print(options, records, [
    `${look_id}${score === undefined ? '' : `  score ${score}/100`}`,
    ...attempts.flatMap(({ manifest, verification_run: run }) => [
      `  ${manifest.base_view.padEnd(14)}attempt ${manifest.attempt}  ${run ? (run.render_allowed ? 'verified' : 'withheld') : 'no answer'}`,
      ...(run?.violations ?? []).map((violation) => `      ${describeViolation(violation)}`),
    ]),
    ...outfits[0].notes.map((note) => `warning: ${note}`),
    ...warnings.map(({ code, message, fix }) => `warning: ${code}: ${message} ${fix}`),
    ...images.map((path) => `  image  ${shortPath(path)}`),
    ...(compliment ? [compliment] : []),
    ...(error ? [`${codesOf(error)}: ${error.message} ${error.fix ?? ''}`] : []),
  ])
  if (error) process.exitCode = VERDICTS.includes(error.code) ? EXIT.gateFailed : EXIT.error
}

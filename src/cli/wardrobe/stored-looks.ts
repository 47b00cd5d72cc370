/** The commands that list, show and change looks without drawing anything. */
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { InputError } from '../../shared/errors'
import { lookTitle, SCORE_LABELS, scoredView, VIEW_STATE_WORDS, viewState } from '../../shared/wardrobe/looks'
import { type Outfit, type ScoreBreakdown, VIEWS, type View } from '../../shared/wardrobe/records'
import { type Look, MOST_COMPARED } from '../../shared/wardrobe/requests'
import { oneOf } from '../options'
import { shortPath } from '../print'
import { act, type Common, print, profileCommand } from './common'
import { reportStored, withOutput } from './report'

const OPTIONAL = { isRequired: false }

export function registerStoredLooks(wardrobe: Command): void {
  withOutput(
    profileCommand(wardrobe, 'show [look]', "show a look's attempts and revisions, and export its verified images"),
    OPTIONAL,
  ).action(async (id, options) => {
    await act(options, 'refreshItems', {})
    await reportStored(options, await act(options, 'readLook', { id }))
  })
  profileCommand(wardrobe, 'history', 'list every outfit, the newest first').action(async (options) =>
    printOutfits(options, (await act(options, 'profileContents', {})).outfits),
  )
  profileCommand(wardrobe, 'rank', 'list the accepted looks by score').action(async (options) =>
    printOutfits(options, await act(options, 'rankLooks', {})),
  )

  const look = wardrobe.command('look').description('name, compare and delete looks, and go back to earlier revisions')
  profileCommand(look, 'rename <look> <name>', 'name a look; an empty name takes its name away').action(
    async (id, name, options) => reportStored(options, await act(options, 'renameLook', { id, name })),
  )
  profileCommand(look, 'delete <look>', 'erase a look with all its revisions').action(async (id, options) => {
    const deleted = await act(options, 'deleteLook', { id })
    print(options, { deleted_look_id: deleted }, [`Deleted ${deleted} and its images.`])
  })
  withOutput(profileCommand(look, 'restore <revision>', 'show an earlier allowed revision again'), OPTIONAL).action(
    async (revisionId, options) => reportStored(options, await act(options, 'restoreRevision', { revisionId })),
  )
  withOutput(profileCommand(look, 'remove-eyewear [look]', "take a look's eyewear off"), OPTIONAL).action(
    async (id, options) => reportStored(options, await act(options, 'takeOffEyewear', { id })),
  )
  profileCommand(look, 'compare <look...>', `set the scores of 2 to ${MOST_COMPARED} looks side by side`)
    .option('--out <dir>', 'also write one view of each, side by side in one image')
    .option('--view <view>', 'default: the first that they all have', (text) => oneOf(VIEWS)(text.replace('-', '_')))
    .action(compare)
}

async function printOutfits(options: Common, outfits: Outfit[]): Promise<void> {
  const { itemNames } = await act(options, 'profileContents', {})
  const lines = outfits.map((one) => {
    const state = VIEW_STATE_WORDS[viewState(one)].toLowerCase()
    const columns = [one.generation_view.padEnd(14), String(one.score ?? '').padEnd(5), state.padEnd(15)]
    return `${one.look_id}  ${columns.join('')}${lookTitle([one], itemNames)}`
  })
  print(options, { outfits }, lines)
}

async function compare(ids: string[], options: Common & { out?: string; view?: View }): Promise<void> {
  if (ids.length < 2 || ids.length > MOST_COMPARED)
    throw new InputError({ message: `A comparison takes 2 to ${MOST_COMPARED} looks.` })
  const looks: Look[] = []
  for (const id of ids) looks.push(await act(options, 'readLook', { id }))
  const { itemNames } = await act(options, 'profileContents', {})
  const outfits = looks.map(({ views }) => views.map(({ outfit }) => outfit))
  const titles = outfits.map((views) => lookTitle(views, itemNames))
  const row = (label: string, cells: unknown[]): string =>
    [
      label.padEnd(18),
      ...cells.map((cell, column) => String(cell ?? '-').padEnd(Math.max(3, titles[column].length))),
    ].join('  ')
  const scored = outfits.map(scoredView)
  const images = options.out
    ? [await act(options, 'exportCollage', { ids, view: options.view, folder: resolve(options.out) })]
    : []
  print(options, { outfits: outfits.flat(), images }, [
    row('', titles),
    ...Object.entries(SCORE_LABELS).map(([part, label]) =>
      row(
        label,
        scored.map((one) => one?.score_breakdown?.[part as keyof ScoreBreakdown].points),
      ),
    ),
    row(
      'Score',
      scored.map((one) => one?.score),
    ),
    ...images.map((path) => `  image  ${shortPath(path)}`),
  ])
}

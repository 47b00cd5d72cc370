import { resolve } from 'node:path'
import type { Command } from 'commander'
import { InputError } from '../../shared/errors'
import { STATE_WORDS } from '../../shared/status'
import { CATEGORIES } from '../../shared/wardrobe/categories'
import { FITS, LENS_TYPES, OCCASIONS, SEASONS, type WardrobeItem } from '../../shared/wardrobe/records'
import { type ItemDetails, itemDetails } from '../../shared/wardrobe/requests'
import { amount, oneOf, workspaceOption } from '../options'
import { act, type Common, category, listOf, lowerCase, print, profileCommand, wardrobeCommand } from './common'

const itemLine = (item: WardrobeItem): string =>
  `${item.item_id}  ${item.status.padEnd(9)}${item.category.padEnd(10)}${item.name} (${item.colors.join(', ')})${item.qc ? `  QC: ${STATE_WORDS[item.qc.state]}` : ''}`

const printItems = (options: Common, items: WardrobeItem[]): void =>
  print(options, { wardrobe_items: items }, items.map(itemLine))
const printItem = (options: Common, item: WardrobeItem): void =>
  print(options, { wardrobe_item: item }, [itemLine(item)])

function withDetails(command: Command): Command {
  return command
    .option('--name <name>', "default: the file's name")
    .option('--colors <names>', 'default: read from the picture', listOf(lowerCase))
    .option('--brand <brand>', 'its maker')
    .option('--subcategory <cut>', 'such as shorts or T-shirt')
    .option('--product-url <url>', 'its page')
    .option('--source-store <store>', 'where it is sold')
    .option('--material <material>', 'such as denim')
    .option('--fit <fit>', FITS.join(', '), oneOf(FITS))
    .option('--season <seasons>', SEASONS.join(', '), listOf(oneOf(SEASONS)))
    .option('--occasion <occasions>', OCCASIONS.join(', '), listOf(oneOf(OCCASIONS)))
    .option('--notes <text>', 'anything else')
    .option('--lens-type <type>', `for eyewear: ${LENS_TYPES.join(', ')}`, oneOf(LENS_TYPES))
    .option('--frame-width-mm <width>', 'for eyewear', amount)
}

function detailsOf(options: Record<string, unknown>): ItemDetails {
  const parsed = itemDetails.safeParse({
    ...options,
    product_url: options.productUrl,
    source_store: options.sourceStore,
    lens_type: options.lensType,
    frame_width_mm: options.frameWidthMm,
  })
  if (parsed.success) return parsed.data
  const [{ path, message }] = parsed.error.issues
  throw new InputError({ place: `--${String(path[0]).replaceAll('_', '-')}`, message })
}

export function registerItems(wardrobe: Command): void {
  const item = wardrobe.command('item').description('manage the items that can be worn')
  withDetails(profileCommand(item, 'add <file>', 'import a skinned GLB for a character, or a product photo'))
    .requiredOption('--category <category>', CATEGORIES.join(', '), category)
    .option('--approve', 'let it be tried on at once')
    .action(async (path: string, options) =>
      printItem(options, await act(options, 'addItem', { path, approve: options.approve, ...detailsOf(options) })),
    )
  wardrobeCommand(item, 'add-garment <config>', "add an exported garment to its body's profile, approved")
    .addOption(workspaceOption())
    .action(async (config: string, options) =>
      printItems(
        options,
        await act(options, 'addGarment', { configPath: resolve(config), workspace: options.workspace }),
      ),
    )
  profileCommand(item, 'list', 'list the items, each garment with its QC state')
    .option('--removed', 'list those that were removed')
    .action(async (options) => {
      await act(options, 'refreshItems', {})
      const { items, removedItems } = await act(options, 'profileContents', {})
      printItems(options, options.removed ? removedItems : items)
    })
  profileCommand(item, 'restore <id>', 'put a removed item back').action(async (itemId: string, options) =>
    printItem(options, await act(options, 'restoreItem', { itemId })),
  )
  withDetails(profileCommand(item, 'update <id>', "change an item's details"))
    .option('--category <category>', CATEGORIES.join(', '), category)
    .action(async (itemId: string, options) =>
      printItem(options, await act(options, 'updateItem', { itemId, ...detailsOf(options) })),
    )
  for (const [name, status, description] of [
    ['approve', 'approved', 'let an item be tried on'],
    ['remove', 'removed', 'take an item out of the wardrobe'],
  ] as const) {
    profileCommand(item, `${name} <id>`, description).action(async (itemId: string, options) =>
      printItem(options, await act(options, 'updateItem', { itemId, status })),
    )
  }
}

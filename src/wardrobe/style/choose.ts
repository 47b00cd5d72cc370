/** Which items an outfit is made of. No category is ever added that was not asked for. */

import { hashBytes } from '../../engine/io/files/hash'
import { InputError } from '../../shared/errors'
import { CATEGORY_FACTS, type Category, displaces } from '../../shared/wardrobe/categories'
import { WardrobeError } from '../../shared/wardrobe/codes'
import type { Profile, WardrobeItem } from '../../shared/wardrobe/records'
import type { Setting, ShuffleRequest, TryOnRequest } from '../../shared/wardrobe/requests'
import { findItem } from '../items'
import type { Session } from '../session'
import type { Store } from '../store/store'
import { complexionOf, type Score, scoreOutfit, type Taste } from './score'

/** How many combinations are scored to fill a category. */
const CONSIDERED = 400

export interface Suggestion extends Score {
  wardrobe_item_ids: string[]
}

export function tasteOf(store: Store, profile: Profile, { season, occasion }: Setting): Taste {
  return {
    season,
    occasion,
    preferences: profile.style_preferences,
    complexion: complexionOf(store.all('image_references', profile)),
  }
}

export function approvedItems(store: Store, profile: Profile, ids: string[]): WardrobeItem[] {
  const items = new Map(ids.map((id) => findItem(store, profile, id)).map((item) => [item.item_id, item]))
  for (const { status, name } of items.values()) {
    const message = `${name} ${status === 'removed' ? 'has been removed' : 'is not approved'}.`
    if (status !== 'approved')
      throw new WardrobeError('WARDROBE_ITEM_NOT_APPROVED', message, 'Approve it to try it on.')
  }
  return [...items.values()]
}

/** The items named, and for each category to replace the one that scores best. With neither, the best clothes. */
export function chooseItems(store: Store, profile: Profile, request: TryOnRequest): WardrobeItem[] {
  const named = approvedItems(store, profile, request.itemIds ?? [])
  if (named.length > 0 && !request.replace?.length) return named
  const taste = tasteOf(store, profile, request)
  const scored = combinations(store, profile, named, request.replace, CONSIDERED, 0).map((items) => ({
    items,
    ...scoreOutfit(items, taste),
  }))
  return scored.reduce((best, next) => (next.score > best.score ? next : best)).items
}

/** Up to `count` different outfits that hold the locked items, the best first. Nothing is drawn. */
export function randomOutfits({ store }: Session, request: ShuffleRequest): Suggestion[] {
  const profile = store.profile(request.profile)
  const locked = approvedItems(store, profile, request.lockedIds ?? [])
  const taste = tasteOf(store, profile, request)
  return combinations(store, profile, locked, request.categories, request.count, request.seed ?? Math.random())
    .map((items) => ({ wardrobe_item_ids: items.map((item) => item.item_id), ...scoreOutfit(items, taste) }))
    .sort((a, b) => b.score - a.score)
}

function combinations(
  store: Store,
  profile: Profile,
  fixed: WardrobeItem[],
  asked: Category[] | undefined,
  count: number,
  seed: number,
): WardrobeItem[][] {
  const approved = store.all('wardrobe_items', profile, ['status', 'approved'])
  const pool = (category: Category): WardrobeItem[] => approved.filter((item) => item.category === category)
  const isOpen = (category: Category): boolean => !fixed.some((item) => displaces(item.category, category))
  const shapes = asked?.length ? [[...new Set(asked)]] : clothingShapes(fixed, (category) => pool(category).length > 0)
  const pools = shapes.map((shape) => shape.filter(isOpen).map((category) => requireItems(category, pool(category))))
  const sizes = pools.map((lists) => lists.reduce((size, list) => size * list.length, 1))
  return distinctNumbers(
    sizes.reduce((sum, size) => sum + size, 0),
    count,
    seed,
  ).map((number) => {
    let shape = 0
    let rest = number
    while (rest >= sizes[shape]) rest -= sizes[shape++]
    const drawn = pools[shape].map((list) => {
      const item = list[rest % list.length]
      rest = Math.floor(rest / list.length)
      return item
    })
    return [...fixed, ...drawn]
  })
}

/** Separates, a dress, or both, as far as the wardrobe has them and the fixed items allow. */
function clothingShapes(fixed: WardrobeItem[], has: (category: Category) => boolean): Category[][] {
  const wears = (category: Category): boolean => fixed.some((item) => item.category === category)
  const separates = (['top', 'bottom'] as const).filter(has)
  const shapes: Category[][] = []
  if (separates.length > 0 && !wears('dress')) shapes.push(separates)
  if (has('dress') && !wears('top') && !wears('bottom')) shapes.push(['dress'])
  if (shapes.length > 0) return shapes
  if (fixed.length > 0) return [[]]
  throw new WardrobeError(
    'WARDROBE_CATEGORY_MISSING',
    'The wardrobe has no approved top, bottom or dress.',
    'Add and approve one, or name the items to try on.',
  )
}

function requireItems(category: Category, items: WardrobeItem[]): WardrobeItem[] {
  if (items.length > 0) return items
  const fix = 'Add and approve one, or leave the category out to keep what is worn.'
  throw new WardrobeError(
    'WARDROBE_CATEGORY_MISSING',
    `The wardrobe has no approved item in the category ${category}.`,
    fix,
  )
}

/** The first `count` of a seeded shuffle of 0 to `total`, without listing them all. */
function distinctNumbers(total: number, count: number, seed: number): number[] {
  const moved = new Map<number, number>()
  return Array.from({ length: Math.min(count, total) }, (_, index) => {
    const pick = index + (Number.parseInt(hashBytes(`${seed} ${index}`).slice(0, 12), 16) % (total - index))
    const value = moved.get(pick) ?? pick
    moved.set(pick, moved.get(index) ?? index)
    return value
  })
}

/** A photo has one place for each category. A character's garments can be layered. */
export function refuseRivals(items: WardrobeItem[]): void {
  const pictured = items.filter((item) => !item.garment_ref)
  for (const item of pictured) {
    const rival = pictured.find((other) => other !== item && displaces(item.category, other.category))
    const place = rival && CATEGORY_FACTS[rival.category].label.toLowerCase()
    if (rival)
      throw new InputError({
        message: `${item.name} and ${rival.name} would both be the ${place}.`,
        fix: 'Choose one.',
      })
  }
}

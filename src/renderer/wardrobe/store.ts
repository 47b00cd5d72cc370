import { create } from 'zustand'
import { createJSONStorage, persist } from 'zustand/middleware'
import { type EditorStatus, wardrobeApi } from '../../shared/api/wardrobe'
import { type Problem, toProblem } from '../../shared/errors'
import { displaces } from '../../shared/wardrobe/categories'
import type { Profile, ProfileKind, View, WardrobeItem } from '../../shared/wardrobe/records'
import type { Look, ProfileContents, Setting, Stroke, TryOnProgress } from '../../shared/wardrobe/requests'
import { clientOf } from '../api/client'
import { showToast } from '../ui/toasts'

export const wardrobeClient = clientOf(wardrobeApi)

/** The outfit being put together, and which look is on the stage. It survives a reload, and starts afresh with each profile. */
interface Draft extends Setting {
  profileId?: string
  wornIds: string[]
  lockedIds: string[]
  /** Without it, the profile's automatic views. */
  views?: View[]
  editor?: ProfileKind
  strokes: Partial<Record<View, Stroke[]>>
  lookId?: string
}

interface WardrobeState extends Draft {
  look?: Look
  /** Why the last request gave no look. */
  refusal?: Problem
  profiles?: Profile[]
  contents?: ProfileContents
  editorStatus?: EditorStatus
  problem?: Problem
  /** Present while a try-on runs. */
  progress?: TryOnProgress[]
  tab: string
}

const FRESH = {
  wornIds: [],
  lockedIds: [],
  strokes: {},
  views: undefined,
  editor: undefined,
  lookId: undefined,
  look: undefined,
  refusal: undefined,
}

function draftOf({ profileId, wornIds, lockedIds, views, editor, strokes, lookId, season, occasion }: Draft): Draft {
  return { profileId, wornIds, lockedIds, views, editor, strokes, lookId, season, occasion }
}

export const useWardrobe = create<WardrobeState>()(
  persist((): WardrobeState => ({ ...FRESH, tab: 'look' }), {
    name: 'wardrobe-draft',
    storage: createJSONStorage(() => sessionStorage),
    partialize: draftOf,
  }),
)
const { getState, setState } = useWardrobe

let refreshing = Promise.resolve()

/** One at a time, so that whoever awaits it finds the wardrobe at least as new as when they asked. */
export function refresh(): Promise<void> {
  refreshing = refreshing.then(load)
  return refreshing
}

async function load(): Promise<void> {
  try {
    const [profiles, editorStatus] = await Promise.all([wardrobeClient.profiles(), wardrobeClient.editor()])
    const active = profiles.find((profile) => profile.active)
    const contents = active && (await wardrobeClient.contents({ profile: active.profile_id }))
    const isOther = active?.profile_id !== getState().profileId
    if (isOther)
      setState({
        ...FRESH,
        profileId: active?.profile_id,
        tab: active?.ready_for_outfit_generation ? 'look' : 'references',
      })
    const { lookId } = getState()
    const stored = contents?.outfits.find((outfit) => outfit.look_id === lookId)
    const look = stored && (await wardrobeClient.look({ profile: stored.profile_id, id: stored.look_id }))
    setState((state) => ({
      profiles,
      contents,
      editorStatus,
      problem: undefined,
      wornIds: wearable(state.wornIds, contents),
      lockedIds: wearable(state.lockedIds, contents),
      // A compliment comes only with the answer that made the look.
      ...(state.lookId === lookId &&
        !state.progress && { look: look && { ...look, compliment: state.look?.compliment } }),
    }))
    if (isOther && active) await wardrobeClient.noteHandoff({ profile: active.profile_id })
  } catch (error) {
    setState({ problem: toProblem(error) })
  }
}

function wearable(ids: string[], contents?: ProfileContents): string[] {
  return ids.filter((id) => contents?.items.some((item) => item.item_id === id && item.status === 'approved'))
}

/** Shows the wardrobe as it is, and then again with any garments that have been exported since. */
export async function refreshWithExports(): Promise<void> {
  await refresh()
  const { contents, progress } = getState()
  if (progress || !contents?.items.some((item) => item.source)) return
  await change(wardrobeClient.refreshItems({ profile: contents.profile.profile_id }))
}

/** Waits for a change and shows its result, even if it was made only in part. */
export async function change<Result>(work: Promise<Result>): Promise<Result> {
  try {
    return await work
  } finally {
    await refresh()
  }
}

export function wornItems(
  { contents, wornIds }: Pick<WardrobeState, 'contents' | 'wornIds'> = getState(),
): WardrobeItem[] {
  return wornIds.flatMap((id) => contents?.items.find((item) => item.item_id === id) ?? [])
}

/** Puts an item on in place of its unlocked rivals, or takes it off. */
export function toggleWorn(item: WardrobeItem): void {
  const { wornIds, lockedIds } = getState()
  const isRival = (other: WardrobeItem): boolean =>
    displaces(item.category, other.category) || displaces(other.category, item.category)
  const kept = wornItems().filter((other) => !isRival(other) || lockedIds.includes(other.item_id))
  wear(
    wornIds.includes(item.item_id)
      ? wornIds.filter((id) => id !== item.item_id)
      : [...kept, item].map((one) => one.item_id),
  )
}

/** The categories that these items' mask covers, as one key. */
export function categoriesOf(ids: string[]): string {
  const categories = wornItems({ contents: getState().contents, wornIds: ids }).map((item) => item.category)
  return categories
    .filter((category) => category !== 'eyewear')
    .sort()
    .join()
}

/** Brush strokes correct the mask of certain categories, so they go when those change. */
function wear(ids: string[]): void {
  setState(({ wornIds, lockedIds, strokes }) => ({
    wornIds: ids,
    lockedIds: lockedIds.filter((id) => ids.includes(id)),
    strokes: categoriesOf(ids) === categoriesOf(wornIds) ? strokes : {},
  }))
}

/** Makes a look's items, views and setting the outfit. */
export function wearLook({ itemIds, views }: Look): void {
  const { contents } = getState()
  const ids = wearable(itemIds, contents)
  wear(ids)
  const { season, occasion } = views[0].outfit.setting ?? {}
  setState({ views: views.map(({ outfit }) => outfit.generation_view), season, occasion })
  const gone = itemIds.filter((id) => !ids.includes(id)).map((id) => contents?.itemNames[id])
  if (gone.length > 0) showToast({ tone: 'warn', text: `The wardrobe no longer has ${gone.join(' or ')}.` })
}

/** Removes an item, and offers to put it back as it was: in the outfit and locked, if it was. */
export async function removeItem({ profile_id: profile, item_id: itemId, name }: WardrobeItem): Promise<void> {
  const [wasWorn, wasLocked] = [getState().wornIds, getState().lockedIds].map((ids) => ids.includes(itemId))
  await change(wardrobeClient.updateItem({ profile, itemId, status: 'removed' }))
  async function undo(): Promise<void> {
    await change(wardrobeClient.restoreItem({ profile, itemId }))
    const item = getState().contents?.items.find((one) => one.item_id === itemId)
    if (item && wasWorn) toggleWorn(item)
    if (item && wasLocked) toggleLock(itemId)
  }
  showToast({ tone: 'neutral', text: `Removed ${name}.`, action: { label: 'Undo', run: undo } })
}

export function toggleLock(id: string): void {
  setState(({ lockedIds }) => ({
    lockedIds: lockedIds.includes(id) ? lockedIds.filter((other) => other !== id) : [...lockedIds, id],
  }))
}

/** Draws other items for the unlocked places. With all places locked or empty, it draws clothes. */
export async function shuffle(profile: string): Promise<void> {
  const { lockedIds, wornIds, season, occasion } = getState()
  const categories = wornItems()
    .filter((item) => !lockedIds.includes(item.item_id))
    .map((item) => item.category)
  const drawn = await wardrobeClient.shuffle({ profile, lockedIds, categories, count: 2, season, occasion })
  const other = drawn.find(({ wardrobe_item_ids: ids }) => ids.some((id) => !wornIds.includes(id))) ?? drawn[0]
  wear(other.wardrobe_item_ids)
}

/** While a try-on runs, the stage stays with it. */
export async function showLook(id: string): Promise<void> {
  const { profileId, progress } = getState()
  if (profileId && !progress)
    setState({ look: await wardrobeClient.look({ profile: profileId, id }), lookId: id, refusal: undefined })
  setState({ tab: 'look' })
}

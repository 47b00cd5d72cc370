import { create } from 'zustand'
import { type EditorStatus, wardrobeApi } from '../../shared/api/wardrobe'
import { type Problem, toProblem } from '../../shared/errors'
import { displaces } from '../../shared/wardrobe/categories'
import type { Profile, ProfileKind, View, WardrobeItem } from '../../shared/wardrobe/records'
import type { Look, ProfileContents, Setting, Stroke, TryOnProgress } from '../../shared/wardrobe/requests'
import { clientOf } from '../api/client'

export const wardrobeClient = clientOf(wardrobeApi)

/** The outfit being put together, and what is on the stage. It starts afresh with each profile. */
interface Draft extends Setting {
  wornIds: string[]
  lockedIds: string[]
  /** Without it, the profile's automatic views. */
  views?: View[]
  editor?: ProfileKind
  strokes: Partial<Record<View, Stroke[]>>
  look?: Look
  /** Why the last request gave no look. */
  refusal?: Problem
}

interface WardrobeState extends Draft {
  profiles?: Profile[]
  contents?: ProfileContents
  editorStatus?: EditorStatus
  problem?: Problem
  /** Present while a try-on runs. */
  progress?: TryOnProgress[]
  tab: string
}

const FRESH: Draft = {
  wornIds: [],
  lockedIds: [],
  strokes: {},
  views: undefined,
  editor: undefined,
  look: undefined,
  refusal: undefined,
}

export const useWardrobe = create<WardrobeState>(() => ({ ...FRESH, tab: 'look' }))
const { getState, setState } = useWardrobe

wardrobeClient.on('progress', (step) => setState(({ progress }) => ({ progress: progress && [...progress, step] })))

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
    const isOther = active?.profile_id !== getState().contents?.profile.profile_id
    if (isOther) setState({ ...FRESH, tab: active?.ready_for_outfit_generation ? 'look' : 'references' })
    const isWearable = (id: string): boolean =>
      Boolean(contents?.items.some((item) => item.item_id === id && item.status === 'approved'))
    setState(({ wornIds, lockedIds }) => ({
      profiles,
      contents,
      editorStatus,
      problem: undefined,
      wornIds: wornIds.filter(isWearable),
      lockedIds: lockedIds.filter(isWearable),
    }))
    if (isOther && active) await wardrobeClient.noteHandoff({ profile: active.profile_id })
  } catch (error) {
    setState({ problem: toProblem(error) })
  }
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

/** Brush strokes correct the mask of certain categories, so they go when those change. */
function wear(wornIds: string[]): void {
  const categories = (): string =>
    wornItems()
      .map((item) => item.category)
      .sort()
      .join()
  const before = categories()
  setState(({ lockedIds }) => ({ wornIds, lockedIds: lockedIds.filter((id) => wornIds.includes(id)) }))
  if (categories() !== before) setState({ strokes: {} })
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

/** Runs a try-on on the stage or, given `earlier`, a change to that look, which stays if the change is refused. */
export async function dress(request: () => Promise<Look | undefined>, earlier?: Look): Promise<void> {
  const profileId = (): string | undefined => getState().contents?.profile.profile_id
  const startedFor = profileId()
  setState({ progress: [], look: earlier, refusal: undefined, tab: 'look' })
  // Some of its views may have been accepted before a stop.
  const reread = async (): Promise<Look | undefined> =>
    earlier && wardrobeClient.look({ profile: earlier.views[0].outfit.profile_id, id: earlier.look_id })
  const outcome = await request()
    .then(async (look) => ({ look: look ?? (await reread()) }))
    .catch((error) => ({ refusal: toProblem(error) }))
  setState({ ...(profileId() === startedFor && outcome), progress: undefined })
  await refresh()
}

export function tryOn(profile: string): Promise<void> {
  const { wornIds: itemIds, views, editor, strokes, season, occasion } = getState()
  return dress(() => wardrobeClient.tryOn({ profile, itemIds, views, editor, strokes, season, occasion }))
}

export async function showLook(profile: string, id: string): Promise<void> {
  setState({ look: await wardrobeClient.look({ profile, id }), refusal: undefined, tab: 'look' })
}

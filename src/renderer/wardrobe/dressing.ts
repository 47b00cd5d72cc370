/** Requests that draw a look, and following them on the stage. The host runs them, so they outlive a reload. */
import { toProblem } from '../../shared/errors'
import type { Look } from '../../shared/wardrobe/requests'
import { showToast } from '../ui/toasts'
import { refusalText } from './refusal'
import { categoriesOf, refresh, useWardrobe, wardrobeClient } from './store'

const { getState, setState } = useWardrobe

wardrobeClient.on('progress', (step) =>
  setState(({ progress, lookId }) => ({
    progress: progress && [...progress, step],
    lookId: (progress && step.look_id) || lookId,
  })),
)

/** Runs a try-on on the stage or, given `earlier`, a change to that look, which stays if the change fails. */
export async function dress(request: () => Promise<Look | undefined>, earlier?: Look): Promise<void> {
  setState({ progress: [], look: earlier, lookId: earlier?.look_id, refusal: undefined, tab: 'look' })
  await follow(request())
}

async function follow(answer: Promise<Look | undefined>): Promise<void> {
  const { profileId } = getState()
  const outcome = await answer.then(
    (look) => ({ look, refusal: undefined }),
    (error) => ({ look: undefined, refusal: toProblem(error) }),
  )
  if (getState().profileId === profileId) {
    const { look = getState().look, refusal } = outcome
    const pictured = look?.views.filter(({ outfit }) => outfit.current_revision_id) ?? []
    const failure = outcome.look ? pictured.find(({ outfit }) => outfit.error)?.outfit.error : refusal
    const isPassing = failure && pictured.length > 0
    if (isPassing)
      showToast({ tone: 'warn', title: 'A change was left out of the picture', text: refusalText(failure) })
    setState(({ lookId }) => ({ look, lookId: look?.look_id ?? lookId, refusal: isPassing ? undefined : refusal }))
  }
  setState({ progress: undefined })
  await refresh()
}

/** After a reload, picks up a request that is still running. */
export async function resume(): Promise<void> {
  const running = await wardrobeClient.running()
  if (!running || getState().progress) return
  setState(({ lookId }) => ({ progress: running.steps, lookId: running.steps.at(-1)?.look_id ?? lookId, tab: 'look' }))
  await follow(wardrobeClient.outcome())
}

export function tryOn(profile: string): Promise<void> {
  const { wornIds: itemIds, views, editor, strokes, season, occasion } = getState()
  return dress(() => wardrobeClient.tryOn({ profile, itemIds, views, editor, strokes, season, occasion }))
}

/** The brush corrects the mask of the outfit's categories, so its strokes go to a look that has the same ones. */
export function regenerate(profile: string, look: Look): Promise<void> {
  const { wornIds, strokes } = getState()
  const isSameMask = categoriesOf(look.itemIds) === categoriesOf(wornIds)
  return dress(
    () => wardrobeClient.regenerate({ profile, id: look.look_id, strokes: isSameMask ? strokes : undefined }),
    look,
  )
}

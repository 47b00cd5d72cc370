/** Every wardrobe action, by name, for the app's workers and the CLI's. */

import type { Job } from '../engine/core/threads/job'
import { userDataPath } from '../engine/io/files/user-data'
import type { TryOnProgress } from '../shared/wardrobe/requests'
import { addItem, updateItem } from './items'
import { exportLook, rankLooks, readLook } from './looks'
import { previewMask } from './loop/fitting'
import { fixLook, regenerate, tryOn, tryOnEyewear } from './loop/try-on'
import { shownImage } from './pictures'
import {
  createCharacterProfile,
  createPhotoProfile,
  deleteProfile,
  noteHandoff,
  profileContents,
  switchProfile,
  updateProfile,
} from './profiles'
import { addReference, answerEyewear } from './references'
import { realServices, type Session } from './session'
import { Store } from './store/store'
import { randomOutfits } from './style/choose'
import type { addGarment, addSample } from './workspace/from-garment'

/** These two bring in the whole pipeline. */
const fromGarment: { addGarment: typeof addGarment; addSample: typeof addSample } = {
  addGarment: async (session, request) => (await import('./workspace/from-garment')).addGarment(session, request),
  addSample: async (session, request) => (await import('./workspace/from-garment')).addSample(session, request),
}

const actions = {
  overview: ({ store }: Session, _request: object) => ({
    profiles: store.profiles(),
    hadSample: store.isMarked('sample'),
  }),
  createCharacterProfile,
  createPhotoProfile,
  updateProfile,
  switchProfile,
  deleteProfile,
  profileContents,
  noteHandoff,
  addReference,
  answerEyewear,
  addItem,
  updateItem,
  ...fromGarment,
  previewMask,
  tryOn,
  tryOnEyewear,
  regenerate,
  fixLook,
  randomOutfits,
  readLook,
  rankLooks,
  exportLook,
  shownImage,
}
type Actions = typeof actions
export type ActionName = keyof Actions
export type ActionInput<Name extends ActionName> = Parameters<Actions[Name]>[1]
export type ActionResult<Name extends ActionName> = Awaited<ReturnType<Actions[Name]>>

interface WardrobeCall {
  name: ActionName
  input: unknown
  /** Default: the wardrobe in the user's own folder. */
  folder?: string
  userId?: string
  /** A key from the app's key store. Without it, the environment's is used. */
  apiKey?: string
}

export const job: Job<WardrobeCall, unknown, TryOnProgress> = async (
  { name, input, folder, userId, apiKey },
  { emit, signal },
) => {
  const store = new Store(folder ?? userDataPath('wardrobe'), userId)
  try {
    return await actions[name]({ store, services: realServices(apiKey), emit, signal }, input as never)
  } finally {
    store.close()
  }
}

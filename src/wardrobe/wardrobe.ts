/** Every wardrobe action, for the app's workers and the CLI's. */

import type { Job } from '../engine/core/threads/job'
import { userDataPath } from '../engine/io/files/user-data'
import type { TryOnProgress } from '../shared/wardrobe/requests'
import { checkResult, saveChecked } from './check-result'
import { exportCollage, exportLook } from './export-looks'
import { addItem, restoreItem, updateItem } from './items'
import { deleteLook, rankLooks, readLook, renameLook } from './looks'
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
import type { EditorAccess } from './providers'
import { addReference, answerReference } from './references'
import { restoreRevision, takeOffEyewear } from './revisions'
import { realServices, type Session } from './session'
import { refreshItems } from './sources'
import { keptStore } from './store/kept-store'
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
  answerReference,
  addItem,
  updateItem,
  restoreItem,
  refreshItems,
  ...fromGarment,
  previewMask,
  tryOn,
  tryOnEyewear,
  regenerate,
  fixLook,
  randomOutfits,
  readLook,
  rankLooks,
  renameLook,
  deleteLook,
  restoreRevision,
  takeOffEyewear,
  exportLook,
  exportCollage,
  shownImage,
  checkResult,
  saveChecked,
}
type Actions = typeof actions
export type WardrobeJobs = {
  [Name in keyof Actions]: Job<Parameters<Actions[Name]>[1], Awaited<ReturnType<Actions[Name]>>, TryOnProgress>
}

export interface SessionOptions extends EditorAccess {
  /** Default: the wardrobe in the user's own folder. */
  folder?: string
  userId?: string
}

/** Each action as a job, on the thread's one connection to the wardrobe. */
export function wardrobeJobs({ folder, userId, ...access }: SessionOptions = {}): WardrobeJobs {
  const asJob =
    (action: Actions[keyof Actions]): Job<never, unknown, TryOnProgress> =>
    async (input, { emit, signal }) => {
      const session = {
        // An action that keeps no record, such as a check, neither opens nor makes a wardrobe.
        get store() {
          return keptStore(folder ?? userDataPath('wardrobe'), userId)
        },
        services: realServices(access),
        emit,
        signal,
      }
      return action(session, input)
    }
  return Object.fromEntries(Object.entries(actions).map(([name, action]) => [name, asJob(action)])) as WardrobeJobs
}

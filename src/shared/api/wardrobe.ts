/** The wardrobe. Pictures are asked for by record id, and `image` is the only method that gives one. */
import * as z from 'zod'
import { type CheckReport, checkRequest } from '../wardrobe/check'
import { providerSchema } from '../wardrobe/providers'
import {
  type ImageReference,
  PRIMARY_ROLES,
  type Profile,
  REFERENCE_ANSWERS,
  VIEWS,
  type WardrobeItem,
} from '../wardrobe/records'
import {
  collageRequest,
  type EditorSetup,
  exportRequest,
  idText,
  imageRequest,
  itemDetails,
  type Look,
  nameText,
  type ProfileContents,
  profileChanges,
  shuffleRequest,
  strokeList,
  strokesByView,
  type TryOnProgress,
  tryOnRequest,
} from '../wardrobe/requests'
import { defineArea, garmentRef, nothing, pathText, takes } from './define'

const inProfile = z.object({ profile: idText })
const lookRef = inProfile.extend({ id: idText })

export interface EditorStatus extends EditorSetup {
  /** Where the key comes from. The key itself never reaches the page. */
  key?: 'saved' | 'environment'
  /** Without a key store, a key lasts until the app closes. */
  keysPersist: boolean
}

export const wardrobeApi = defineArea('wardrobe', {
  /** In the sample workspace, the first call also adds the sample's profile. */
  profiles: takes(nothing).returns<Profile[]>(),
  contents: takes(inProfile).returns<ProfileContents>(),
  createProfile: takes(z.object({ name: nameText, bodyPath: pathText.optional() })).returns(),
  addSample: takes(nothing).returns(),
  updateProfile: takes(inProfile.extend(profileChanges.shape)).returns(),
  switchProfile: takes(inProfile).returns(),
  deleteProfile: takes(inProfile).returns(),
  noteHandoff: takes(inProfile).returns(),
  addReference: takes(inProfile.extend({ role: z.enum(PRIMARY_ROLES), path: pathText })).returns<ImageReference>(),
  answerReference: takes(inProfile.extend({ referenceId: idText, answer: z.enum(REFERENCE_ANSWERS) })).returns(),

  addItem: takes(inProfile.extend({ path: pathText })).returns<WardrobeItem>(),
  addGarment: takes(garmentRef).returns<WardrobeItem[]>(),
  updateItem: takes(
    inProfile.extend({
      ...itemDetails.shape,
      itemId: idText,
      status: z.enum(['imported', 'approved', 'removed']).optional(),
    }),
  ).returns(),
  restoreItem: takes(inProfile.extend({ itemId: idText })).returns(),
  /** Takes in the garments that have been exported again, and each garment's QC state. */
  refreshItems: takes(inProfile).returns(),

  shuffle: takes(shuffleRequest).returns<{ wardrobe_item_ids: string[] }[]>(),
  mask: takes(
    inProfile.extend({ itemIds: z.array(idText).min(1).max(50), view: z.enum(VIEWS), strokes: strokeList.optional() }),
  ).returns<{ width: number; height: number; data: Uint8Array }>(),
  /** This method and the next three return nothing after a cancel. */
  tryOn: takes(tryOnRequest).returns<Look | undefined>(),
  tryOnEyewear: takes(lookRef.extend({ itemId: idText })).returns<Look | undefined>(),
  regenerate: takes(lookRef.extend({ strokes: strokesByView.optional() })).returns<Look | undefined>(),
  fix: takes(lookRef.extend({ note: z.string().trim().min(1).max(500), itemId: idText.optional() })).returns<
    Look | undefined
  >(),
  cancel: takes(nothing).returns(),
  /** The progress so far of the request that is running, if one is. */
  running: takes(nothing).returns<{ steps: TryOnProgress[] } | undefined>(),
  /** The answer to the latest of those requests, once it has one. */
  outcome: takes(nothing).returns<Look | undefined>(),

  look: takes(lookRef).returns<Look>(),
  renameLook: takes(lookRef.extend({ name: z.string().max(200) })).returns(),
  deleteLook: takes(lookRef).returns(),
  restoreRevision: takes(inProfile.extend({ revisionId: idText })).returns(),
  takeOffEyewear: takes(lookRef).returns(),
  exportLook: takes(exportRequest.extend({ folder: pathText })).returns<string[]>(),
  exportCollage: takes(collageRequest.extend({ folder: pathText })).returns<string>(),
  image: takes(imageRequest).returns<Uint8Array>(),

  checkResult: takes(checkRequest).returns<CheckReport>(),
  /** Writes the picture of the latest check, if that was allowed. */
  saveChecked: takes(z.object({ folder: pathText })).returns<string>(),

  editor: takes(nothing).returns<EditorStatus>(),
  /** Sets the image editor. An empty `key` removes the saved key, and an absent one leaves it. */
  setEditor: takes(
    z.object({ provider: providerSchema.optional(), agreed: z.boolean(), key: z.string().trim().max(4000).optional() }),
  ).returns<EditorStatus>(),
}).emits<{ progress: TryOnProgress }>()

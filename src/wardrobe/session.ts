import type { TryOnProgress } from '../shared/wardrobe/requests'
import type { Editor, EyewearCompositor, MaskChecker, MaskMaker, ReferenceInspector, Verifier } from './ports'
import { type EditorAccess, openPhotoEditor } from './providers'
import type { Store } from './store/store'

export interface Services {
  /** Throws when no editor is set up, or the user has not agreed to it. */
  photoEditor(): Promise<Editor>
  verify: Verifier
  makeMasks: MaskMaker
  maskFault: MaskChecker
  inspect: ReferenceInspector
  compositeEyewear: EyewearCompositor
}

/** What every wardrobe action is given. */
export interface Session {
  store: Store
  services: Services
  emit?(progress: TryOnProgress): void
  signal?: AbortSignal
}

/** Perception and the providers' SDKs are heavy, so each is loaded when it is first needed. */
export function realServices(access?: EditorAccess): Services {
  return {
    photoEditor: () => openPhotoEditor(access),
    verify: async (request) => (await import('./verifier/verify')).verifyCandidate(request),
    makeMasks: async (request) => (await import('./masks/photo-masks')).makePhotoMasks(request),
    maskFault: async (request) => (await import('./masks/check-mask')).photoMaskFault(request),
    inspect: async (request) => (await import('./intake/inspect-reference')).inspectReference(request),
    compositeEyewear: async (request) => (await import('./eyewear/composite')).compositeEyewear(request),
  }
}

/** Which image editor the user has set up, and whether they have agreed to send it pictures. Keys are not kept here. */
import * as z from 'zod'
import { jsonStore } from '../engine/io/files/json-store'
import { WardrobeError } from '../shared/wardrobe/codes'
import { PROVIDERS, type ProviderSettings, providerSchema } from '../shared/wardrobe/providers'
import type { EditorSetup } from '../shared/wardrobe/requests'
import type { Editor } from './ports'

const stored = jsonStore(
  'image-editor.json',
  z.object({ provider: providerSchema.optional(), agreedTo: z.string().optional() }),
)

/** Consent and a saved key hold for one provider at one address. */
export const recipientOf = ({ id, baseUrl }: ProviderSettings): string => `${id} ${new URL(baseUrl).origin}`

export async function readEditorSetup(): Promise<EditorSetup> {
  const { provider, agreedTo } = await stored.read()
  return { provider, agreed: provider !== undefined && agreedTo === recipientOf(provider) }
}

export async function saveEditorSetup({ provider, agreed }: EditorSetup): Promise<void> {
  await stored.update(() => ({ provider, agreedTo: provider && agreed ? recipientOf(provider) : undefined }))
}

export function keyFromEnvironment({ id }: ProviderSettings): string | undefined {
  const { keyVariable } = PROVIDERS[id]
  return (keyVariable && process.env[keyVariable]?.trim()) || undefined
}

/** What the app knows of the way to the editor, and the CLI does not. */
export interface EditorAccess {
  /** A key from the app's key store. Without it, the environment's is used. */
  apiKey?: string
  /** The system's proxy for the editor's address, as a PAC result. */
  systemProxy?: string
}

/** The only way to an editor that is outside this program. */
export async function openPhotoEditor({ apiKey, systemProxy }: EditorAccess = {}): Promise<Editor> {
  const { provider, agreed } = await readEditorSetup()
  if (!provider) {
    const fix = 'Add OpenAI, Gemini or ComfyUI under Settings > Image editor, or with "garment wardrobe editor set".'
    throw new WardrobeError('OUTFIT_LOCAL_EDIT_UNAVAILABLE', 'No image editor is set up for photos.', fix)
  }
  const { label, keyVariable } = PROVIDERS[provider.id]
  if (!agreed) {
    const message = `You have not agreed to send pictures to ${label} at ${new URL(provider.baseUrl).host}.`
    const fix = `Agree under Settings > Image editor, or with "garment wardrobe editor set ${provider.id} --agree".`
    throw new WardrobeError('PROVIDER_CONSENT_REQUIRED', message, fix)
  }
  const key = apiKey || keyFromEnvironment(provider)
  if (keyVariable && !key) {
    const fix = `Enter it under Settings > Image editor, or with the variable ${keyVariable}.`
    throw new WardrobeError('OUTFIT_LOCAL_EDIT_UNAVAILABLE', `There is no API key for ${label}.`, fix)
  }
  return (await import('./editors/photo/create-editor')).createPhotoEditor(provider, key, systemProxy)
}

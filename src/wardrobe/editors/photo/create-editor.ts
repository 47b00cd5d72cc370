import { toProblem } from '../../../shared/errors'
import { WardrobeError } from '../../../shared/wardrobe/codes'
import { PROVIDERS, type ProviderSettings } from '../../../shared/wardrobe/providers'
import type { CreatePhotoEditor } from '../../ports'
import type { ImageService } from './service'

export const createPhotoEditor: CreatePhotoEditor = async (settings, givenKey) => {
  const apiKey = givenKey?.trim() ?? ''
  const service = await serviceFor(settings, apiKey)
  return {
    capabilities: {
      real_base_edit_supported: true,
      explicit_masks_supported: service.takesMask,
      logical_localized_edit_supported: true,
      // No call refers to an earlier one, and every image that comes back is counted.
      failed_candidates_excludable: true,
      output_cardinality_enforceable: true,
    },
    async edit(request) {
      request.signal?.throwIfAborted()
      const stop = new AbortController()
      const abort = (): void => stop.abort()
      const timer = setTimeout(abort, settings.timeoutSeconds * 1000)
      request.signal?.addEventListener('abort', abort)
      try {
        return await service.edit(request, stop.signal)
      } catch (error) {
        request.signal?.throwIfAborted()
        if (error instanceof WardrobeError) throw error
        throw stop.signal.aborted ? timedOut(settings) : failure(error, settings, apiKey)
      } finally {
        clearTimeout(timer)
        request.signal?.removeEventListener('abort', abort)
      }
    },
  }
}

/** Each SDK is large, and loaded only for its own provider. */
async function serviceFor(settings: ProviderSettings, apiKey: string): Promise<ImageService> {
  if (settings.id === 'comfyui') return (await import('./comfyui')).comfyService(settings)
  const { label, keyVariable } = PROVIDERS[settings.id]
  if (!/^[!-~]+$/.test(apiKey)) {
    const message = apiKey
      ? `The ${label} key has a space or an unusual character in it.`
      : `${label} needs an API key.`
    throw new WardrobeError(
      'OUTFIT_LOCAL_EDIT_UNAVAILABLE',
      message,
      `Enter it in the settings, or set ${keyVariable}.`,
    )
  }
  const named = { ...settings, model: settings.model || PROVIDERS[settings.id].model }
  return settings.id === 'openai'
    ? (await import('./openai')).openAiService(named, apiKey)
    : (await import('./gemini')).geminiService(named, apiKey)
}

function timedOut({ id, timeoutSeconds }: ProviderSettings): WardrobeError {
  const message = `${PROVIDERS[id].label} did not answer within ${timeoutSeconds} s.`
  return new WardrobeError('EDITOR_FAILED', message, 'Try again, or raise its time limit in the settings.')
}

/** The SDK's own error is dropped, since it holds the request. Services quote a bad key, in part, so theirs is too. */
function failure(error: unknown, { id, baseUrl }: ProviderSettings, apiKey: string): WardrobeError {
  const failed = (what: string, fix: string): WardrobeError =>
    new WardrobeError('EDITOR_FAILED', `${PROVIDERS[id].label} ${what}.`, fix)
  const { status, code, cause } = Object(error) as { status?: number; code?: string; cause?: unknown }
  const { message } = toProblem(error)
  if (status === 401 || /API[_ ]key/i.test(message))
    return failed('did not accept the key', 'Enter it again in the settings.')
  if (code === 'insufficient_quota')
    return failed('says that the account has no credit left', 'Check its billing page.')
  if (status === 429) return failed('is limiting requests (HTTP 429)', "Wait a minute, or check the account's quota.")
  if (status === undefined && cause) {
    return failed(
      `could not be reached at ${new URL(baseUrl).origin}`,
      'Check the address and the connection. Redirects are not followed.',
    )
  }
  const said = (apiKey ? message.replaceAll(apiKey, '[key]') : message)
    .replace(/\s+/g, ' ')
    .replace(/\.$/, '')
    .slice(0, 300)
  return failed(
    `failed${status ? ` with HTTP ${status}` : ''}: ${said}`,
    'Check its model and address in the settings, or try again.',
  )
}

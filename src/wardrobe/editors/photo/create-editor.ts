import { toProblem } from '../../../shared/errors'
import { WardrobeError } from '../../../shared/wardrobe/codes'
import { PROVIDERS, type ProviderSettings } from '../../../shared/wardrobe/providers'
import type { Editor } from '../../ports'
import { fetchThrough } from './connection'
import { proxyFor } from './proxy'
import type { ImageService } from './service'

/** The most characters of a service's reply that are kept. */
const MOST_DETAIL = 600

/** The caller has checked the user's consent. `systemProxy` is the system's answer, as `proxyFor` takes it. */
export async function createPhotoEditor(
  settings: ProviderSettings,
  givenKey?: string,
  systemProxy?: string,
): Promise<Editor> {
  const apiKey = givenKey?.trim() ?? ''
  const proxy = await proxyFor(settings.baseUrl, systemProxy)
  const service = await serviceFor(settings, apiKey, fetchThrough(proxy))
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
        if (stop.signal.aborted) throw timedOut(settings)
        throw error instanceof WardrobeError ? error : failure(error, settings, apiKey, proxy)
      } finally {
        clearTimeout(timer)
        request.signal?.removeEventListener('abort', abort)
      }
    },
  }
}

/** Each SDK is large, and loaded only for its own provider. */
async function serviceFor(settings: ProviderSettings, apiKey: string, send: typeof fetch): Promise<ImageService> {
  if (settings.id === 'comfyui') return (await import('./comfyui')).comfyService(settings, send)
  const { label, keyVariable } = PROVIDERS[settings.id]
  if (!/^[!-~]+$/.test(apiKey)) {
    const message = apiKey
      ? `The ${label} key has a space or an unusual character in it.`
      : `${label} needs an API key.`
    throw new WardrobeError(
      'OUTFIT_LOCAL_EDIT_UNAVAILABLE',
      message,
      `Enter it under Settings > Image editor, or with the variable ${keyVariable}.`,
    )
  }
  const named = { ...settings, model: settings.model || PROVIDERS[settings.id].model }
  return settings.id === 'openai'
    ? (await import('./openai')).openAiService(named, apiKey, send)
    : (await import('./gemini')).geminiService(named, apiKey, send)
}

function timedOut({ id, timeoutSeconds }: ProviderSettings): WardrobeError {
  const message = `${PROVIDERS[id].label} did not answer within ${timeoutSeconds} s.`
  return new WardrobeError('EDITOR_FAILED', message, 'Try again, or raise its time limit in the settings.')
}

/** The SDK's own error is dropped, since it holds the request. Its words go in the details, without the key. */
function failure(error: unknown, { id, baseUrl }: ProviderSettings, apiKey: string, proxy?: string): WardrobeError {
  const { status, code, cause } = Object(error) as { status?: number; code?: string; cause?: unknown }
  const { message } = toProblem(rootCause(error))
  const words = status ? `HTTP ${status}: ${message.replace(`${status} `, '')}` : message
  const said = (apiKey ? words.replaceAll(apiKey, '[key]') : words).replace(/\s+/g, ' ').slice(0, MOST_DETAIL)
  const failed = (what: string, fix: string, details = said): WardrobeError =>
    new WardrobeError('EDITOR_FAILED', `${PROVIDERS[id].label} ${what}.`, fix, details)
  // A service quotes part of a key that it rejects, so these words are left out.
  if (status === 401 || /API[_ ]key/i.test(words))
    return failed('did not accept the key', 'Enter it again in the settings.', `HTTP ${status}`)
  if (code === 'insufficient_quota')
    return failed('says that the account has no credit left', 'Check its billing page.')
  if (status === 429) return failed('is limiting requests', "Wait a minute, or check the account's quota.")
  if (status && status >= 500) return failed('had a server error', 'Try again in a while.')
  if (status === undefined && cause) {
    const through = proxy && URL.canParse(proxy) ? ` through the proxy ${new URL(proxy).host}` : ''
    return failed(
      `could not be reached at ${new URL(baseUrl).origin}${through}`,
      'Check the address and the connection. Redirects are not followed.',
    )
  }
  return failed('did not carry out the request', 'Check its model and address in the settings.')
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error
}

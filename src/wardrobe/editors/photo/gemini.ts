import { type GenerateContentResponse, GoogleGenAI, ImageReferenceType, type Part } from '@google/genai'
import { WardrobeError } from '../../../shared/wardrobe/codes'
import type { ProviderSettings } from '../../../shared/wardrobe/providers'
import type { Size } from '../../perception/raster'
import { attachmentsOf, canvasOf, nearestShape } from './canvas'
import { type ImageService, refusedBy } from './service'

const ASPECTS = ['1:1', '2:3', '3:2', '3:4', '4:3', '4:5', '5:4', '9:16', '16:9', '21:9'].map((name) => {
  const [width, height] = name.split(':').map(Number)
  return { name, width, height }
})
/** Well within a masked edit's limit, and small enough to travel inside the request. */
const MAX_PIXELS = 2_000_000
const REFUSAL = /SAFETY|PROHIBITED|RECITATION|BLOCKLIST|SPII/

export function geminiService({ model, baseUrl }: ProviderSettings, apiKey: string, send: typeof fetch): ImageService {
  const httpOptions = { baseUrl, fetch: send, retryOptions: { attempts: 1 } }
  const client = new GoogleGenAI({ apiKey, enterprise: false, httpOptions })
  // An older model would take the mask for one more picture to draw from.
  const takesMask = model.includes('nano-banana-3')
  const isSmallModel = model.includes('gemini-2.5')
  const room = (isSmallModel ? 3 : 14) - (takesMask ? 2 : 1)
  return {
    takesMask,
    async edit(request, abortSignal) {
      if (request.items.length > room) {
        throw new WardrobeError(
          'EDITOR_FAILED',
          `${model} takes at most ${room} items at once.`,
          'Choose fewer items, or a newer model.',
        )
      }
      const aspect = nearestShape(ASPECTS, request.base)
      const canvas = canvasOf(request.base, request.mask, sizeInAspect(request.base, aspect))
      const parts: Part[] = [{ text: request.instruction }, { text: 'The photo to edit:' }]
      parts.push(pngPart(await canvas.photo(), takesMask ? ImageReferenceType.BASE_IMAGE : undefined))
      if (takesMask) {
        const mask = await canvas.mask((isEdited) => (isEdited ? [255, 255, 255, 255] : [0, 0, 0, 255]))
        parts.push(pngPart(mask, ImageReferenceType.MASK))
      }
      for (const { label, png } of await attachmentsOf(request, room))
        parts.push({ text: `This is ${label}:` }, pngPart(png))
      const response = await client.models.generateContent({
        model,
        contents: [{ role: 'user', parts }],
        config: {
          responseModalities: ['TEXT', 'IMAGE'],
          imageConfig: { aspectRatio: aspect.name },
          store: false,
          automaticContinuation: false,
          abortSignal,
        },
      })
      return Promise.all(filesOf(response).map(canvas.restore))
    },
  }
}

function sizeInAspect({ width, height }: Size, aspect: Size): Size {
  const covering = Math.ceil(Math.max(width / aspect.width, height / aspect.height))
  const unit = Math.min(covering, Math.floor(Math.sqrt(MAX_PIXELS / (aspect.width * aspect.height))))
  return { width: aspect.width * unit, height: aspect.height * unit }
}

function pngPart(png: Uint8Array, referenceType?: ImageReferenceType): Part {
  const inlineData = { mimeType: 'image/png', data: Buffer.from(png).toString('base64') }
  return referenceType ? { inlineData, imageMetadata: { referenceType } } : { inlineData }
}

/** A refusal comes as a successful response. Drafts that the model made while thinking are not results. */
function filesOf({ promptFeedback, candidates = [] }: GenerateContentResponse): Uint8Array[] {
  const refusal =
    promptFeedback?.blockReason ?? candidates.find(({ finishReason }) => REFUSAL.test(finishReason ?? ''))?.finishReason
  if (refusal) throw refusedBy('Gemini', refusal)
  return candidates
    .flatMap(({ content }) => content?.parts ?? [])
    .flatMap(({ thought, inlineData }) =>
      !thought && inlineData?.data && inlineData.mimeType?.startsWith('image/')
        ? [Buffer.from(inlineData.data, 'base64')]
        : [],
    )
}

import OpenAI, { APIError, toFile } from 'openai'
import { PROVIDERS, type ProviderSettings } from '../../../shared/wardrobe/providers'
import type { Size } from '../../perception/raster'
import { attachmentsOf, canvasOf, nearestShape, sizeWithin } from './canvas'
import { type ImageService, refusedBy } from './service'

const MAX_IMAGES = 16
const STANDARD_SIZES = [
  { width: 1024, height: 1024 },
  { width: 1536, height: 1024 },
  { width: 1024, height: 1536 },
]

export function openAiService(
  { model, baseUrl, timeoutSeconds }: ProviderSettings,
  apiKey: string,
  send: typeof fetch,
): ImageService {
  const client = new OpenAI({
    apiKey,
    baseURL: baseUrl,
    // The SDK would repeat a paid call unasked, and OPENAI_LOG would have it print the request.
    maxRetries: 0,
    logLevel: 'off',
    timeout: Math.ceil(timeoutSeconds + 1) * 1000,
    fetch: send,
  })
  const isFirstGeneration = model.startsWith('gpt-image-1')
  const encode = new URL(baseUrl).origin === new URL(PROVIDERS.openai.baseUrl).origin ? asJson : asMultipart
  return {
    takesMask: true,
    async edit(request, signal) {
      const { base } = request
      const canvas = canvasOf(
        base,
        request.mask,
        isFirstGeneration ? nearestShape(STANDARD_SIZES, base) : customSize(base),
      )
      const attachments = await attachmentsOf(request, MAX_IMAGES - 1)
      const files = [await canvas.photo(), ...attachments.map(({ png }) => png)]
      const legend = ['the photo to edit', ...attachments.map(({ label }) => label)]
      const body = {
        model,
        prompt: [request.instruction, ...legend.map((label, index) => `Image ${index + 1} is ${label}.`)].join('\n'),
        ...(await encode(files, await canvas.mask((isEdited) => [0, 0, 0, isEdited ? 0 : 255]))),
        size: `${canvas.width}x${canvas.height}`,
        n: 1,
        output_format: 'png' as const,
        store: false,
        ...(isFirstGeneration && !model.includes('mini') ? { input_fidelity: 'high' as const } : {}),
      }
      const { data = [] } = await client.images.edit(body, { signal }).catch((error: unknown) => {
        throw error instanceof APIError && error.code === 'moderation_blocked' ? refusedBy('OpenAI', error.code) : error
      })
      const results = data.flatMap(({ b64_json: encoded }) => (encoded ? [Buffer.from(encoded, 'base64')] : []))
      return Promise.all(results.map(canvas.restore))
    },
  }
}

type Pictures = Pick<OpenAI.ImageEditParams, 'image' | 'images' | 'mask'>

/** OpenAI may keep an edit for 30 days, and documents `store: false` for a JSON request only. */
function asJson(pictures: Uint8Array[], mask: Uint8Array): Pictures {
  const inline = (png: Uint8Array): OpenAI.ImageEditParams.Image => ({
    image_url: `data:image/png;base64,${Buffer.from(png).toString('base64')}`,
  })
  // The API takes the mask in the same form as the pictures, which the SDK's types leave out.
  return { images: pictures.map(inline), mask: inline(mask) as Pictures['mask'] }
}

/** Other servers that offer OpenAI's API are sent the older, multipart form. */
async function asMultipart(pictures: Uint8Array[], mask: Uint8Array): Promise<Pictures> {
  const type = 'image/png'
  return {
    image: await Promise.all(pictures.map((png, index) => toFile(png, `${index + 1}.png`, { type }))),
    mask: await toFile(mask, 'mask.png', { type }),
  }
}

/** Sides are multiples of 16 and within 3:1 of each other. Sizes past 2560 x 1440 are experimental. */
function customSize({ width, height }: Size): Size {
  const padded = { width: Math.max(width, height / 2.9), height: Math.max(height, width / 2.9) }
  return sizeWithin(padded, 655_360, 3_600_000, 16)
}

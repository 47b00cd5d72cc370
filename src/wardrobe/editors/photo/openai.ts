import OpenAI, { APIError, toFile } from 'openai'
import type { ProviderSettings } from '../../../shared/wardrobe/providers'
import type { Size } from '../../perception/raster'
import { attachmentsOf, canvasOf, nearestShape, sizeWithin } from './canvas'
import { type ImageService, refusedBy } from './service'

const MAX_IMAGES = 16
const STANDARD_SIZES = [
  { width: 1024, height: 1024 },
  { width: 1536, height: 1024 },
  { width: 1024, height: 1536 },
]

export function openAiService({ model, baseUrl, timeoutSeconds }: ProviderSettings, apiKey: string): ImageService {
  const client = new OpenAI({
    apiKey,
    baseURL: baseUrl,
    // The SDK would repeat a paid call unasked, and OPENAI_LOG would have it print the request.
    maxRetries: 0,
    logLevel: 'off',
    timeout: Math.ceil(timeoutSeconds + 1) * 1000,
    fetchOptions: { redirect: 'error' },
  })
  const isFirstGeneration = model.startsWith('gpt-image-1')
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
        image: await Promise.all(files.map((png, index) => toFile(png, `${index + 1}.png`, { type: 'image/png' }))),
        mask: await toFile(await canvas.mask((isEdited) => [0, 0, 0, isEdited ? 0 : 255]), 'mask.png', {
          type: 'image/png',
        }),
        size: `${canvas.width}x${canvas.height}`,
        n: 1,
        output_format: 'png' as const,
        store: false,
        ...(isFirstGeneration && !model.includes('mini') ? { input_fidelity: 'high' as const } : {}),
      }
      const { data = [] } = await client.images.edit(body, { signal }).catch((error: unknown) => {
        throw error instanceof APIError && error.code === 'moderation_blocked'
          ? refusedBy('OpenAI', 'its safety system')
          : error
      })
      const results = data.flatMap(({ b64_json: encoded }) => (encoded ? [Buffer.from(encoded, 'base64')] : []))
      return Promise.all(results.map(canvas.restore))
    },
  }
}

/** Sides are multiples of 16 and within 3:1 of each other. Sizes past 2560 x 1440 are experimental. */
function customSize({ width, height }: Size): Size {
  const padded = { width: Math.max(width, height / 2.9), height: Math.max(height, width / 2.9) }
  return sizeWithin(padded, 655_360, 3_600_000, 16)
}

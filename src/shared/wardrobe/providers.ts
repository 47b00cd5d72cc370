import { z } from 'zod'

export const PROVIDER_IDS = ['openai', 'gemini', 'comfyui'] as const
export type ProviderId = (typeof PROVIDER_IDS)[number]

/** What a provider is called, and its defaults. */
export const PROVIDERS: Record<ProviderId, { label: string; baseUrl: string; model: string; keyVariable?: string }> = {
  openai: {
    label: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    model: 'gpt-image-2.6-sunburst',
    keyVariable: 'OPENAI_API_KEY',
  },
  gemini: {
    label: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com',
    model: 'gemini-nano-banana-3',
    keyVariable: 'GEMINI_API_KEY',
  },
  comfyui: { label: 'ComfyUI', baseUrl: 'http://127.0.0.1:8188', model: '' },
}

export const providerSchema = z.object({
  id: z.enum(PROVIDER_IDS),
  /** For ComfyUI, the checkpoint's file name. */
  model: z.string().trim().max(200),
  baseUrl: z.url({ protocol: /^https?$/, error: 'The address must start with http:// or https://.' }),
  timeoutSeconds: z.number().positive().max(3600),
  /** ComfyUI only: a workflow saved in API format, in place of the built-in one. */
  workflowPath: z.string().optional(),
})
export type ProviderSettings = z.infer<typeof providerSchema>

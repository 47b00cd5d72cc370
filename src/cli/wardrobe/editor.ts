import { resolve } from 'node:path'
import type { Command } from 'commander'
import { InputError } from '../../shared/errors'
import { DEFAULT_TIMEOUT_SECONDS, whatIsSent } from '../../shared/wardrobe/consent'
import { PROVIDER_IDS, PROVIDERS, type ProviderId, providerSchema } from '../../shared/wardrobe/providers'
import { amount, oneOf } from '../options'
import { type Common, print, wardrobeCommand } from './common'

interface SetOptions extends Common {
  model?: string
  baseUrl?: string
  timeout?: number
  workflow?: string
  agree?: boolean
}

const providers = (): Promise<typeof import('../../wardrobe/providers')> => import('../../wardrobe/providers')

export function registerEditor(wardrobe: Command): void {
  const editor = wardrobe.command('editor').description('the image editor for photos, which all your wardrobes share')
  wardrobeCommand(editor, 'set', 'choose the editor; its key comes from OPENAI_API_KEY or GEMINI_API_KEY')
    .argument('<provider>', PROVIDER_IDS.join(', '), oneOf(PROVIDER_IDS))
    .option('--model <name>', "the model, or ComfyUI's checkpoint")
    .option('--base-url <url>', "the service's address")
    .option('--timeout <seconds>', 'the longest wait for one picture', amount)
    .option('--workflow <file>', 'a ComfyUI workflow in API format')
    .option('--agree', 'agree that your photos are sent to this address')
    .action(set)
  wardrobeCommand(editor, 'show', 'show the editor, and whether you have agreed to it').action(show)
  wardrobeCommand(editor, 'clear', 'forget the editor and your agreement').action(async (options) => {
    await (await providers()).saveEditorSetup({ agreed: false })
    await show(options)
  })
}

async function set(id: ProviderId, options: SetOptions): Promise<void> {
  const { readEditorSetup, recipientOf, saveEditorSetup } = await providers()
  const before = await readEditorSetup()
  const kept = before.provider?.id === id ? before.provider : undefined
  const parsed = providerSchema.safeParse({
    id,
    model: options.model ?? kept?.model ?? PROVIDERS[id].model,
    baseUrl: options.baseUrl ?? kept?.baseUrl ?? PROVIDERS[id].baseUrl,
    timeoutSeconds: options.timeout ?? kept?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
    workflowPath: options.workflow ? resolve(options.workflow) : kept?.workflowPath,
  })
  if (!parsed.success)
    throw new InputError({ place: parsed.error.issues[0].path.join(), message: parsed.error.issues[0].message })
  const stillAgreed = before.agreed && kept !== undefined && recipientOf(kept) === recipientOf(parsed.data)
  await saveEditorSetup({ provider: parsed.data, agreed: options.agree ?? stillAgreed })
  await show(options)
}

async function show(options: Common): Promise<void> {
  const { keyFromEnvironment, readEditorSetup } = await providers()
  const { provider, agreed } = await readEditorSetup()
  if (!provider) return print(options, { provider: null, agreed }, ['No image editor is set up.'])
  const { label, keyVariable } = PROVIDERS[provider.id]
  print(options, { provider, agreed }, [
    `${label} ${provider.model} at ${provider.baseUrl}`,
    ...(keyVariable && !keyFromEnvironment(provider) ? [`${keyVariable} is not set.`] : []),
    `${whatIsSent(provider)} ${agreed ? 'You have agreed.' : 'Nothing is sent until you set it again with --agree.'}`,
  ])
}

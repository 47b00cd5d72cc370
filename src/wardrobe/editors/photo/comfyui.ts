/** ComfyUI over its HTTP routes. Its socket is left alone: the previews that come over it are unverified. */
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import type { ProviderSettings } from '../../../shared/wardrobe/providers'
import type { EditRequest } from '../../ports'
import { attachmentsOf, canvasOf, sizeWithin } from './canvas'
import { builtInWorkflow, filledIn, readWorkflow, titled, usesMask, type Workflow } from './comfy-workflow'
import { fetchDirectly, type ImageService } from './service'

const POLL_MS = 250
const TIDY_MS = 3000
/** A server that is loading a model is slow to check a graph. */
const QUEUE_MS = 30_000

const uploadSchema = z.object({ name: z.string(), subfolder: z.string().default(''), type: z.string() })
const errorSchema = z.object({ message: z.string(), details: z.string().default('') })
const queuedSchema = z.object({
  prompt_id: z.string().optional(),
  error: z.union([errorSchema, z.string().transform((message) => ({ message, details: '' }))]).optional(),
  node_errors: z.union([z.record(z.string(), z.object({ errors: z.array(errorSchema) })), z.tuple([])]).default({}),
})
const fileSchema = z.object({ filename: z.string(), subfolder: z.string(), type: z.string() })
const jobSchema = z.object({
  outputs: z.record(z.string(), z.object({ images: z.array(fileSchema).default([]) })),
  status: z
    .object({
      status_str: z.string(),
      messages: z.array(z.tuple([z.string(), z.object({ exception_message: z.string().optional() })])).default([]),
    })
    .nullish(),
})
const queueSchema = z.object({ queue_running: z.array(z.array(z.unknown())) })

/** A GET, or with a body a POST. */
type Call = (route: string, body?: FormData | object) => Promise<Response>

export async function comfyService({ model, baseUrl, workflowPath }: ProviderSettings): Promise<ImageService> {
  const template = workflowPath ? await readWorkflow(workflowPath) : builtInWorkflow(model)
  const takesMask = usesMask(template)
  return {
    takesMask,
    async edit(request, signal) {
      const call = caller(baseUrl, signal)
      const canvas = canvasOf(request.base, request.mask, sizeWithin(request.base, 500_000, 1_100_000, 16))
      // Load Image gives one minus alpha as its mask.
      const person = takesMask
        ? canvas.mask((isEdited, [red, green, blue]) => [red, green, blue, isEdited ? 0 : 255])
        : canvas.photo()
      const products = await attachmentsOf({ ...request, faces: [] }, titled(template, 'garment').length)
      const workflow = filledIn(template, {
        person: await upload(call, await person),
        garments: await Promise.all(products.map(({ png }) => upload(call, png))),
        prompt: request.instruction,
        caption: captionOf(request),
      })
      const files = await runJob(workflow, baseUrl, signal)
      return Promise.all(files.map(canvas.restore))
    },
  }
}

function caller(baseUrl: string, signal: AbortSignal): Call {
  return async (route, body) => {
    const isJson = body !== undefined && !(body instanceof FormData)
    const response = await fetchDirectly(`${baseUrl.replace(/\/+$/, '')}/${route}`, {
      method: body ? 'POST' : 'GET',
      body: isJson ? JSON.stringify(body) : body,
      headers: isJson ? { 'content-type': 'application/json' } : {},
      signal,
    })
    // A graph that does not validate comes back as a 400 with the reasons.
    if (response.ok || (route === 'prompt' && response.status === 400)) return response
    throw Object.assign(new Error(response.statusText), { status: response.status })
  }
}

async function answerOf<Answer>(pending: Promise<Response>, schema: z.ZodType<Answer>): Promise<Answer> {
  const { data } = schema.safeParse(await (await pending).json().catch(() => undefined))
  if (!data) throw new Error('the answer is not one that ComfyUI gives')
  return data
}

function captionOf({ items }: EditRequest): string {
  const worn = items.map(({ item }) => [item.colors.join(' and '), item.material, item.name].filter(Boolean).join(' '))
  return `photo of a person wearing ${worn.join(', ')}`
}

/** Into the temporary folder. Gives the name by which Load Image finds it there. */
async function upload(call: Call, png: Uint8Array): Promise<string> {
  const form = new FormData()
  form.set('image', new Blob([png], { type: 'image/png' }), `${randomUUID()}.png`)
  form.set('type', 'temp')
  const { name, subfolder, type } = await answerOf(call('upload/image', form), uploadSchema)
  return `${subfolder ? `${subfolder}/` : ''}${name} [${type}]`
}

async function runJob(workflow: Workflow, baseUrl: string, signal: AbortSignal): Promise<Uint8Array[]> {
  const call = caller(baseUrl, signal)
  const within = (limitMs: number): Call => caller(baseUrl, AbortSignal.timeout(limitMs))
  signal.throwIfAborted()
  // Cancelling this call would lose the id of a job that has been queued.
  const queued = await answerOf(within(QUEUE_MS)('prompt', { prompt: workflow, client_id: randomUUID() }), queuedSchema)
  const id = queued.prompt_id
  let isOver = false
  try {
    const fault = Object.values(queued.node_errors).flatMap(({ errors }) => errors)[0] ?? queued.error
    if (fault || !id) throw new Error(`it rejected the workflow: ${fault?.message} ${fault?.details}`.trim())
    const { outputs, status } = await finishedJob(id, call, signal)
    isOver = true
    if (status?.status_str === 'error') {
      throw new Error(
        status.messages.find(([, data]) => data.exception_message)?.[1].exception_message ?? 'the job was interrupted',
      )
    }
    const results = titled(workflow, 'result')
    const files = Object.entries(outputs).flatMap(([node, { images }]) =>
      results.length > 0 ? (results.includes(node) ? images : []) : images,
    )
    const download = async (file: z.infer<typeof fileSchema>): Promise<Uint8Array> =>
      new Uint8Array(await (await call(`view?${new URLSearchParams(file)}`)).arrayBuffer())
    return await Promise.all(files.map(download))
  } finally {
    // What went wrong first matters more than a server that cannot be tidied.
    if (id) await forget(id, isOver, within(TIDY_MS)).catch(() => undefined)
  }
}

async function finishedJob(id: string, call: Call, signal: AbortSignal): Promise<z.infer<typeof jobSchema>> {
  for (;;) {
    const history = await answerOf(call(`history/${encodeURIComponent(id)}`), z.record(z.string(), jobSchema))
    if (history[id]) return history[id]
    await sleep(POLL_MS, undefined, { signal })
  }
}

/** Stops the job and takes it out of the history, where ComfyUI's own page would show an unverified picture. */
async function forget(id: string, isOver: boolean, call: Call): Promise<void> {
  if (!isOver) {
    await call('queue', { delete: [id] })
    // Older servers ignore the id and interrupt whatever is running, which may be somebody else's.
    const { queue_running: running } = await answerOf(call('queue'), queueSchema)
    if (running.some((job) => job[1] === id)) await call('interrupt', { prompt_id: id })
  }
  await call('history', { delete: [id] })
}

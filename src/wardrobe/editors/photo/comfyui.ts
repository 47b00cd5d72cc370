/** ComfyUI over its HTTP routes. Its socket is left alone: the previews that come over it are unverified. */
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { WardrobeError } from '../../../shared/wardrobe/codes'
import type { ProviderSettings } from '../../../shared/wardrobe/providers'
import type { EditRequest } from '../../ports'
import { attachmentsOf, canvasOf, sizeWithin } from './canvas'
import { builtInWorkflow, filledIn, readWorkflow, titled, usesMask, type Workflow } from './comfy-workflow'
import type { ImageService } from './service'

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
/** Each entry of the queue is a list whose second value is the job's id. */
const entriesSchema = z.array(z.array(z.unknown()).transform((entry) => entry[1]))
const queueSchema = z.object({ queue_running: entriesSchema, queue_pending: entriesSchema })

/** A GET, or with a body a POST. */
type Call = (route: string, body?: FormData | object) => Promise<Response>

export async function comfyService(
  { model, baseUrl, workflowPath }: ProviderSettings,
  send: typeof fetch,
): Promise<ImageService> {
  const template = workflowPath ? await readWorkflow(workflowPath) : builtInWorkflow(model)
  const takesMask = usesMask(template)
  const until = (signal: AbortSignal): Call => caller(send, baseUrl, signal)
  return {
    takesMask,
    async edit(request, signal) {
      const call = until(signal)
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
      const files = await runJob(workflow, until, signal)
      return Promise.all(files.map(canvas.restore))
    },
  }
}

const failed = (what: string, fix: string, details?: string): WardrobeError =>
  new WardrobeError('EDITOR_FAILED', `ComfyUI ${what}.`, fix, details)

function caller(send: typeof fetch, baseUrl: string, signal: AbortSignal): Call {
  return async (route, body) => {
    const isJson = body !== undefined && !(body instanceof FormData)
    const response = await send(`${baseUrl.replace(/\/+$/, '')}/${route}`, {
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
  if (!data) throw failed('does not seem to be at that address', 'Check the address in the settings.')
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

async function runJob(
  workflow: Workflow,
  until: (signal: AbortSignal) => Call,
  signal: AbortSignal,
): Promise<Uint8Array[]> {
  const call = until(signal)
  const within = (limitMs: number): Call => until(AbortSignal.timeout(limitMs))
  signal.throwIfAborted()
  // Cancelling this call would lose the id of a job that has been queued.
  const queued = await answerOf(within(QUEUE_MS)('prompt', { prompt: workflow, client_id: randomUUID() }), queuedSchema)
  const id = queued.prompt_id
  let isOver = false
  try {
    const fault = Object.values(queued.node_errors).flatMap(({ errors }) => errors)[0] ?? queued.error
    if (fault || !id)
      throw failed(
        'rejected the workflow',
        'Check that it has the model and every node that the workflow names.',
        [fault?.message, fault?.details].filter(Boolean).join(': '),
      )
    const { outputs, status } = await finishedJob(id, call)
    isOver = true
    if (status?.status_str === 'error') {
      const reason = status.messages.find(([, data]) => data.exception_message)?.[1].exception_message
      throw failed(reason ? 'could not finish the job' : 'was interrupted', 'Look at its log, and try again.', reason)
    }
    const files = resultsOf(workflow, outputs)
    const download = async (file: z.infer<typeof fileSchema>): Promise<Uint8Array> =>
      new Uint8Array(await (await call(`view?${new URLSearchParams(file)}`)).arrayBuffer())
    return await Promise.all(files.map(download))
  } finally {
    // What went wrong first matters more than a server that cannot be tidied.
    if (id) await forget(id, isOver, within(TIDY_MS)).catch(() => undefined)
  }
}

/** The pictures of the nodes titled "result". Without such a node, saved pictures are preferred to previews. */
function resultsOf(workflow: Workflow, outputs: z.infer<typeof jobSchema>['outputs']): z.infer<typeof fileSchema>[] {
  const results = titled(workflow, 'result')
  if (results.length > 0) return results.flatMap((node) => outputs[node]?.images ?? [])
  const files = Object.values(outputs).flatMap(({ images }) => images)
  const saved = files.filter(({ type }) => type === 'output')
  return saved.length > 0 ? saved : files
}

async function finishedJob(id: string, call: Call): Promise<z.infer<typeof jobSchema>> {
  for (;;) {
    // A job moves from the queue to the history, so one that is in neither, asked in this order, is gone.
    const queue = await answerOf(call('queue'), queueSchema)
    const history = await answerOf(call(`history/${encodeURIComponent(id)}`), z.record(z.string(), jobSchema))
    if (history[id]) return history[id]
    if (![...queue.queue_running, ...queue.queue_pending].includes(id))
      throw failed('no longer has the job', 'It was restarted, or its queue was cleared. Try again.')
    await sleep(POLL_MS)
  }
}

/** Stops the job and takes it out of the history, where ComfyUI's own page would show an unverified picture. */
async function forget(id: string, isOver: boolean, call: Call): Promise<void> {
  if (!isOver) {
    await call('queue', { delete: [id] })
    // Older servers ignore the id and interrupt whatever is running, which may be somebody else's.
    const { queue_running: running } = await answerOf(call('queue'), queueSchema)
    if (running.includes(id)) {
      await call('interrupt', { prompt_id: id })
      // A job enters the history only once it has stopped.
      await finishedJob(id, call)
    }
  }
  await call('history', { delete: [id] })
}

/** A stand-in for ComfyUI that checks requests and graphs by the rules in its `server.py` and `execution.py`. */
import { readImage } from '../../src/engine/io/image/read-image'

export const CHECKPOINT = 'inpaint.safetensors'

const node = (inputs, outputs = []) => ({ inputs, outputs })
const range = (min, max) => ({ min, max })
/** Each required input is a link's type, a list of choices, a range of numbers or `STRING`. */
const NODES = {
  CheckpointLoaderSimple: node({ ckpt_name: [CHECKPOINT] }, ['MODEL', 'CLIP', 'VAE']),
  LoadImage: node({ image: 'STRING' }, ['IMAGE', 'MASK']),
  PrimitiveStringMultiline: node({ value: 'STRING' }, ['STRING']),
  CLIPTextEncode: node({ text: 'STRING', clip: 'CLIP' }, ['CONDITIONING']),
  VAEEncodeForInpaint: node({ pixels: 'IMAGE', vae: 'VAE', mask: 'MASK', grow_mask_by: range(0, 64) }, ['LATENT']),
  KSampler: node(
    {
      ...{ model: 'MODEL', positive: 'CONDITIONING', negative: 'CONDITIONING', latent_image: 'LATENT' },
      ...{ seed: range(0, 2 ** 64), steps: range(1, 10_000), cfg: range(0, 100), denoise: range(0, 1) },
      ...{ sampler_name: ['euler'], scheduler: ['normal'] },
    },
    ['LATENT'],
  ),
  VAEDecode: node({ samples: 'LATENT', vae: 'VAE' }, ['IMAGE']),
  PreviewImage: node({ images: 'IMAGE' }),
  SaveImage: node({ images: 'IMAGE', filename_prefix: 'STRING' }),
}
const FOLDERS = { PreviewImage: 'temp', SaveImage: 'output' }

function inputFault(graph, name, rule, value) {
  if (value === undefined) return ['Required input is missing', name]
  const given = Array.isArray(value) ? NODES[graph[value[0]]?.class_type]?.outputs[value[1]] : undefined
  if (Array.isArray(value) || (typeof rule === 'string' && rule !== 'STRING'))
    return given === rule ? undefined : ['Return type mismatch between linked nodes', `${name}, ${given} != ${rule}`]
  if (Array.isArray(rule) && !rule.includes(value)) return ['Value not in list', `${name}: '${value}' not in ${rule}`]
  return value < rule.min || value > rule.max ? [`Value ${value} is out of range`, name] : undefined
}

/** The faults of a node and of those that feed it, by node. */
function faultsBehind(graph, id, files, found = {}) {
  const { class_type, inputs } = graph[id]
  const faults = Object.entries(NODES[class_type].inputs).map(([name, rule]) =>
    inputFault(graph, name, rule, inputs[name]),
  )
  if (class_type === 'LoadImage' && !files.has(inputs.image))
    faults.push(['Custom validation failed for node', `image - Invalid image file: ${inputs.image}`])
  const errors = faults.filter(Boolean).map(([message, details]) => ({ message, details, extra_info: {} }))
  if (errors.length > 0) found[id] = { errors, class_type, dependent_outputs: [] }
  for (const link of Object.values(inputs))
    if (graph[link?.[0]] && Array.isArray(link)) faultsBehind(graph, link[0], files, found)
  return found
}

const rejected = (message, node_errors = []) =>
  Response.json({ error: { message, details: '', extra_info: {} }, node_errors }, { status: 400 })

/**
 * `draw(photo, isEdited)` gives each output node's files. A job runs until it settles or is interrupted, and only then
 * enters the history. With `isBusy`, somebody else's job is running and ours waits. `state` is the server's own.
 */
export function comfyStandIn(draw, { isBusy = false } = {}) {
  const files = new Map()
  const state = { history: {}, running: isBusy ? ['another'] : [], pending: [], interrupted: [] }
  function end(id, outputs, ...message) {
    if (!state.running.includes(id)) return
    state.running = []
    const status_str = message[0] === 'execution_success' ? 'success' : 'error'
    state.history[id] = { outputs, status: { status_str, messages: [['execution_start', {}], message] } }
  }
  async function run(id, graph, outputIds) {
    const photo = await readImage(
      files.get(Object.values(graph).find((one) => one.class_type === 'LoadImage').inputs.image),
    )
    const drawn = await draw(photo, (pixel) => photo.data[pixel * 4 + 3] === 0)
    const save = (output) => (bytes, index) => {
      const [filename, type] = [`ComfyUI_${output}_${index}_.png`, FOLDERS[graph[output].class_type]]
      files.set(`${filename} [${type}]`, bytes)
      return { filename, subfolder: '', type }
    }
    end(
      id,
      Object.fromEntries(outputIds.map((output) => [output, { images: drawn.map(save(output)) }])),
      'execution_success',
      {},
    )
  }
  const routes = {
    async 'POST /upload/image'(request) {
      const form = await request.formData()
      const [image, type] = [form.get('image'), form.get('type') ?? 'input']
      if (!image?.name) return new Response(null, { status: 400 })
      // ComfyUI renames a file whose name is taken.
      const name = `renamed (${files.size}).png`
      files.set(`${name} [${type}]`, await image.bytes())
      return Response.json({ name, subfolder: '', type })
    },
    async 'POST /prompt'(request) {
      const { prompt: graph } = await request.json()
      const unknown = Object.values(graph).find(({ class_type }) => !NODES[class_type])
      if (unknown) return rejected(`Cannot execute because node ${unknown.class_type} does not exist.`)
      const outputs = Object.keys(graph).filter((id) => FOLDERS[graph[id].class_type])
      if (outputs.length === 0) return rejected('Prompt has no outputs')
      const node_errors = Object.assign({}, ...outputs.map((id) => faultsBehind(graph, id, files)))
      // One sound output is enough for the job to be queued.
      const sound = outputs.filter((id) => Object.keys(faultsBehind(graph, id, files)).length === 0)
      if (sound.length === 0) return rejected('Prompt outputs failed validation', node_errors)
      const id = crypto.randomUUID()
      state[isBusy ? 'pending' : 'running'].push(id)
      if (!isBusy)
        run(id, graph, sound).catch(({ message }) => end(id, {}, 'execution_error', { exception_message: message }))
      return Response.json({ prompt_id: id, number: 0, node_errors })
    },
    'GET /queue'() {
      const entries = (ids) => ids.map((id) => [0, id, {}, {}, []])
      return Response.json({ queue_running: entries(state.running), queue_pending: entries(state.pending) })
    },
    async 'POST /queue'(request) {
      const { delete: ids = [] } = await request.json()
      state.pending = state.pending.filter((id) => !ids.includes(id))
    },
    /** As older servers do, it stops whatever is running, and not at once. */
    'POST /interrupt'() {
      const [id] = state.running
      state.interrupted.push(id)
      setTimeout(() => end(id, {}, 'execution_interrupted', {}), 30)
    },
    async 'POST /history'(request) {
      for (const id of (await request.json()).delete ?? []) delete state.history[id]
    },
    'GET /view'(request) {
      const query = new URL(request.url).searchParams
      const bytes = files.get(`${query.get('filename')} [${query.get('type') ?? 'output'}]`)
      return new Response(bytes, { status: bytes ? 200 : 404 })
    },
  }
  async function answer(request) {
    const route = `${request.method} ${new URL(request.url).pathname}`
    const [, id] = /^GET \/history\/(.+)/.exec(route) ?? []
    if (id) return Response.json(state.history[id] ? { [id]: state.history[id] } : {})
    if (!routes[route]) return new Response('404: Not Found', { status: 404 })
    return (await routes[route](request)) ?? new Response()
  }
  return Object.assign(answer, { state })
}

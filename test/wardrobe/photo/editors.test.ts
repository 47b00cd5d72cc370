import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { painted } from '../../../bench/verifier/candidates'
import { itemOf } from '../../../bench/verifier/scenes'
import { encodePng } from '../../../src/engine/core/image/image'
import { PROVIDERS } from '../../../src/shared/wardrobe/providers'
import { createPhotoEditor } from '../../../src/wardrobe/editors/photo/create-editor'
import { openAiService } from '../../../src/wardrobe/editors/photo/openai'
import { shrink, warp, wholeFrame } from '../../../src/wardrobe/perception/raster'
import { maskWhere } from '../../../src/wardrobe/perception/regions'
import { CHECKPOINT, comfyStandIn } from '../../helpers/comfy-stand-in'
import { geminiStandIn, openAiStandIn, serveOnLoopback } from '../../helpers/image-services'
import { tempFolder } from '../../helpers/temp-folder'

const KEY = 'sk-not-a-real-key'
const size = { width: 100, height: 310 }
const base = painted({ ...size, data: new Uint8Array(100 * 310 * 4).fill(255) }, ({ x, y }) => [0, x * 2, y / 2])
const mask = maskWhere(size, (_, x, y) => x >= 20 && x < 60 && y >= 62 && y < 124)
const request = {
  instruction: 'Change the top.',
  base,
  mask,
  faces: [base],
  items: [{ item: itemOf('top', 'Tee'), images: [base], region: mask }],
}

/** Paints the edited area red. */
async function dress(photo, isEdited, scale = 1) {
  const data = new Uint8Array(photo.data)
  for (let pixel = 0; pixel < data.length / 4; pixel++) {
    data[pixel * 4] = isEdited(pixel) ? 255 : 0
    data[pixel * 4 + 3] = 255
  }
  const to = { width: Math.round(photo.width * scale), height: Math.round(photo.height * scale) }
  return [await encodePng(scale === 1 ? { ...photo, data } : warp({ ...photo, data }, wholeFrame(photo), to))]
}
const tinyFiles = (count) => async () =>
  Array(count).fill(await encodePng({ width: 1, height: 1, data: new Uint8Array(4) }))

async function editorAt(id, answer, changes = {}) {
  const server = await serveOnLoopback(answer)
  const settings = {
    id,
    model: PROVIDERS[id].model || CHECKPOINT,
    baseUrl: server.url,
    timeoutSeconds: 100,
    ...changes,
  }
  return { ...server, editor: await createPhotoEditor(settings, KEY) }
}
const refusalOf = (pending) =>
  pending.then(
    () => ({}),
    (error) => error.refusal,
  )
const never = () => new Promise(() => undefined)

describe.each([
  ['openai', openAiStandIn],
  ['gemini', geminiStandIn],
  ['comfyui', comfyStandIn],
])('%s', (id, standIn) => {
  it('edits the masked area alone, and cuts its padding off a result of another size', async () => {
    const { editor } = await editorAt(
      id,
      standIn((photo, isEdited) => dress(photo, isEdited, 0.5)),
    )
    const [image, ...others] = await editor.edit(request)
    expect(editor.capabilities.explicit_masks_supported).toBe(true)
    expect(others).toEqual([])
    expect(image.width / image.height).toBeCloseTo(100 / 310, 2)
    const expected = shrink(
      painted(base, (_, pixel) => mask.data[pixel] > 0 && [255]),
      { width: 5, height: 5 },
    ).data
    shrink(image, { width: 5, height: 5 }).data.forEach((level, at) => {
      expect(Math.abs(level - expected[at])).toBeLessThan(20)
    })
  })

  it.each([0, 2])('hands back %i images as they came', async (count) => {
    const { editor } = await editorAt(id, standIn(tinyFiles(count)))
    expect(await editor.edit(request)).toHaveLength(count)
  })

  it('reports a 429 after one request', async () => {
    const { editor, requests } = await editorAt(id, () =>
      Response.json({ error: { message: 'Slow down' } }, { status: 429 }),
    )
    expect(await refusalOf(editor.edit(request))).toMatchObject({
      code: 'EDITOR_FAILED',
      message: expect.stringContaining('is limiting requests'),
      details: expect.stringContaining('429'),
    })
    expect(requests).toHaveLength(1)
  })

  it('keeps the key out of an error that quotes it', async () => {
    const { editor } = await editorAt(id, () =>
      Response.json({ error: { message: `No access for ${KEY}` } }, { status: 403 }),
    )
    const refusal = await refusalOf(editor.edit(request))
    expect(refusal.details).toContain('403')
    expect(JSON.stringify(refusal)).not.toContain(KEY)
  })

  it("keeps a server's own words out of the message", async () => {
    const { editor } = await editorAt(id, () => new Response('<html>upstream died</html>', { status: 502 }))
    expect(await refusalOf(editor.edit(request))).toMatchObject({
      message: `${PROVIDERS[id].label} had a server error.`,
      details: expect.stringContaining('HTTP 502'),
    })
  })

  it('gives up at its time limit', async () => {
    const { editor } = await editorAt(id, never, { timeoutSeconds: 0.01 })
    expect((await refusalOf(editor.edit(request))).message).toContain('did not answer within 0.01 s')
  })

  it('stops when cancelled', async () => {
    const cancel = new AbortController()
    const { editor } = await editorAt(id, () => cancel.abort() ?? never())
    await expect(editor.edit({ ...request, signal: cancel.signal })).rejects.toMatchObject({ name: 'AbortError' })
  })

  it('sends nothing on to where a redirect points', async () => {
    const other = await serveOnLoopback(() => new Response())
    const { editor } = await editorAt(id, () => Response.redirect(other.url, 307))
    expect((await refusalOf(editor.edit(request))).code).toBe('EDITOR_FAILED')
    expect(other.requests).toEqual([])
  })
})

describe('OpenAI', () => {
  it.each([
    ['gpt-image-2.6-flare', { size: '480x1392' }],
    ['gpt-image-1.5', { size: '1024x1536', input_fidelity: 'high' }],
  ])('asks %s for one image that is not stored', async (model, fields) => {
    const { editor, requests } = await editorAt('openai', () => Response.json({ data: [] }), { model })
    await editor.edit(request)
    const form = await requests[0].formData()
    const {
      prompt,
      stream: _stream,
      ...sent
    } = Object.fromEntries([...form].filter(([, value]) => typeof value === 'string'))
    expect(sent).toEqual({ model, n: '1', store: 'false', output_format: 'png', ...fields })
    expect(prompt).toContain('Image 2 is the top "Tee"')
    expect(form.getAll('image[]')).toHaveLength(3)
    expect(requests[0].headers.get('authorization')).toBe(`Bearer ${KEY}`)
  })

  it.each([
    [400, 'moderation_blocked', 'EDITOR_REFUSED', 'declined'],
    [429, 'insufficient_quota', 'EDITOR_FAILED', 'no credit'],
    [401, 'invalid_api_key', 'EDITOR_FAILED', 'did not accept the key'],
  ])('explains %i %s', async (status, given, code, words) => {
    const { editor } = await editorAt('openai', () =>
      Response.json({ error: { code: given, message: 'No.' } }, { status }),
    )
    expect(await refusalOf(editor.edit(request))).toMatchObject({ code, message: expect.stringContaining(words) })
  })

  it("sends OpenAI's own address JSON, for which `store` is documented", async () => {
    const bodies = []
    async function send(_url, { body }) {
      bodies.push(JSON.parse(body))
      return Response.json({ data: [] })
    }
    await openAiService({ ...PROVIDERS.openai, timeoutSeconds: 100 }, KEY, send).edit(
      request,
      new AbortController().signal,
    )
    const inline = { image_url: expect.stringMatching(/^data:image\/png;base64,iVBOR/) }
    expect(bodies).toMatchObject([{ store: false, n: 1, images: [inline, inline, inline], mask: inline }])
  })

  it('is unavailable without a key', async () => {
    const { url } = await serveOnLoopback(never)
    const refusal = await refusalOf(
      createPhotoEditor({ id: 'openai', model: '', baseUrl: url, timeoutSeconds: 1 }, undefined),
    )
    expect(refusal).toMatchObject({
      code: 'OUTFIT_LOCAL_EDIT_UNAVAILABLE',
      fix: expect.stringContaining('OPENAI_API_KEY'),
    })
  })
})

describe('Gemini', () => {
  it('sends an older model no mask and claims none, and opts out of logging', async () => {
    const { editor, requests } = await editorAt('gemini', geminiStandIn(tinyFiles(1)), { model: 'gemini-3-pro-image' })
    await editor.edit(request)
    const body = await requests[0].text()
    expect(editor.capabilities).toMatchObject({
      explicit_masks_supported: false,
      logical_localized_edit_supported: true,
    })
    expect(body).not.toContain('MASK"')
    expect(JSON.parse(body)).toMatchObject({ store: false, generationConfig: { imageConfig: { aspectRatio: '9:16' } } })
    expect(requests[0].url).toMatch(/models\/gemini-3-pro-image:generateContent$/)
  })

  it.each([{ promptFeedback: { blockReason: 'OTHER' } }, { candidates: [{ finishReason: 'IMAGE_SAFETY' }] }])(
    'reads %j as a refusal',
    async (answer) => {
      const { editor } = await editorAt('gemini', () => Response.json(answer))
      expect((await refusalOf(editor.edit(request))).code).toBe('EDITOR_REFUSED')
    },
  )
})

describe('ComfyUI', () => {
  function workflowFile(workflow) {
    const path = join(tempFolder(), 'flow.json')
    writeFileSync(path, `\uFEFF${JSON.stringify(workflow, null, 1).replaceAll('\n', '\r\n')}`)
    return path
  }

  const node = (class_type, title, inputs) => ({ class_type, inputs, _meta: { title } })
  const withoutModel = {
    1: node('LoadImage', 'Person', { image: 'a.png' }),
    2: node('LoadImage', 'Garment 1', { image: 'b.png' }),
    3: node('PrimitiveStringMultiline', 'prompt', { value: '' }),
    4: node('SaveImage', 'Save Image', { images: ['1', 0], filename_prefix: ['3', 0] }),
    5: node('PreviewImage', 'Preview Image', { images: ['2', 0] }),
  }

  it("fills in the user's workflow by title, takes its saved picture, and leaves no history", async () => {
    const standIn = comfyStandIn(tinyFiles(1))
    const { editor, requests } = await editorAt('comfyui', standIn, { workflowPath: workflowFile(withoutModel) })
    expect(await editor.edit(request)).toHaveLength(1)
    const { prompt } = await requests[2].json()
    expect(editor.capabilities.explicit_masks_supported).toBe(false)
    expect([prompt[2].inputs.image, prompt[3].inputs.value]).toEqual(['renamed (1).png [temp]', 'Change the top.'])
    expect(standIn.state.history).toEqual({})
  })

  it('gives each attempt a new seed', async () => {
    const { editor, requests } = await editorAt('comfyui', comfyStandIn(tinyFiles(1)))
    for (let attempt = 0; attempt < 2; attempt++) await editor.edit(request)
    const queued = await Promise.all(requests.filter(({ url }) => url.endsWith('/prompt')).map((one) => one.json()))
    expect(new Set(queued.map(({ prompt }) => prompt[6].inputs.seed)).size).toBe(2)
  })

  it('refuses a workflow that was saved for the canvas', async () => {
    const { message } = await refusalOf(
      editorAt('comfyui', never, { workflowPath: workflowFile({ nodes: [], links: [] }) }),
    )
    expect(message).toContain('not in API format')
  })

  it.each([
    ['a model that it lacks', () => ({ model: 'other.safetensors' }), "Value not in list: ckpt_name: 'other"],
    [
      'a node that it lacks',
      () => ({ workflowPath: workflowFile({ ...withoutModel, 6: node('TryOn', '', {}) }) }),
      'node TryOn does not exist',
    ],
    [
      'one broken output of several',
      () => ({ workflowPath: workflowFile({ ...withoutModel, 6: node('PreviewImage', '', {}) }) }),
      'Required input is missing: images',
    ],
  ])('names %s', async (_, changes, words) => {
    const { editor } = await editorAt('comfyui', comfyStandIn(never), changes())
    expect(await refusalOf(editor.edit(request))).toMatchObject({
      message: 'ComfyUI rejected the workflow.',
      details: expect.stringContaining(words),
    })
  })

  it('says why a job failed', async () => {
    const { editor } = await editorAt(
      'comfyui',
      comfyStandIn(() => Promise.reject(new Error('Out of memory'))),
    )
    expect((await refusalOf(editor.edit(request))).details).toBe('Out of memory')
  })

  it('does not wait for a job that the server has lost', async () => {
    const standIn = comfyStandIn(() => standIn.state.running.pop() && never())
    const { editor } = await editorAt('comfyui', standIn)
    expect((await refusalOf(editor.edit(request))).message).toBe('ComfyUI no longer has the job.')
  })

  it.each([false, true])('on cancel stops its own job and no other, when the server is busy: %s', async (isBusy) => {
    const cancel = new AbortController()
    const standIn = comfyStandIn(never, { isBusy })
    const { editor } = await editorAt('comfyui', (call) => {
      if (call.url.includes('/history/')) cancel.abort()
      return standIn(call)
    })
    await expect(editor.edit({ ...request, signal: cancel.signal })).rejects.toMatchObject({ name: 'AbortError' })
    const { history, pending, running, interrupted } = standIn.state
    expect([history, pending, running, interrupted.length]).toEqual([{}, [], isBusy ? ['another'] : [], isBusy ? 0 : 1])
  })
})

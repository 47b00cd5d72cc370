/** A ComfyUI graph in API format. The nodes that are filled in for each edit are known by their titles. */
import { randomInt } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { decodeText } from '../../../engine/io/files/text'
import { toProblem } from '../../../shared/errors'
import { WardrobeError } from '../../../shared/wardrobe/codes'

const workflowSchema = z.record(
  z.string(),
  z.looseObject({
    class_type: z.string(),
    inputs: z.record(z.string(), z.unknown()),
    _meta: z.looseObject({ title: z.string().optional() }).optional(),
  }),
)
export type Workflow = z.infer<typeof workflowSchema>

export interface Filling {
  /** Names of uploaded files. */
  person: string
  garments: string[]
  /** The whole instruction, and the items in a few words for a model that takes only a caption. */
  prompt: string
  caption: string
}

/** Inpainting with core nodes alone. No core node reads a product picture, so it draws from the caption. */
export function builtInWorkflow(checkpoint: string): Workflow {
  if (!checkpoint)
    throw unusable('ComfyUI has no model set.', "Give a checkpoint's file name as the model, or choose a workflow.")
  const sampling = { seed: 0, steps: 28, cfg: 6, sampler_name: 'euler', scheduler: 'normal', denoise: 1 }
  return {
    1: { class_type: 'CheckpointLoaderSimple', inputs: { ckpt_name: checkpoint } },
    2: { class_type: 'LoadImage', inputs: { image: '' }, _meta: { title: 'person' } },
    3: { class_type: 'CLIPTextEncode', inputs: { text: '', clip: ['1', 1] }, _meta: { title: 'caption' } },
    4: { class_type: 'CLIPTextEncode', inputs: { text: 'nudity, text, watermark, extra limbs', clip: ['1', 1] } },
    5: {
      class_type: 'VAEEncodeForInpaint',
      inputs: { pixels: ['2', 0], mask: ['2', 1], vae: ['1', 2], grow_mask_by: 0 },
    },
    6: {
      class_type: 'KSampler',
      inputs: { ...sampling, model: ['1', 0], positive: ['3', 0], negative: ['4', 0], latent_image: ['5', 0] },
    },
    7: { class_type: 'VAEDecode', inputs: { samples: ['6', 0], vae: ['1', 2] } },
    // Unlike SaveImage, this writes to the folder that ComfyUI empties when it starts.
    8: { class_type: 'PreviewImage', inputs: { images: ['7', 0] }, _meta: { title: 'result' } },
  }
}

export async function readWorkflow(path: string): Promise<Workflow> {
  const fix = 'In ComfyUI, save it with Export (API).'
  let json: unknown
  try {
    json = JSON.parse(decodeText(await readFile(path)))
  } catch (error) {
    throw unusable(`The workflow ${path} cannot be read (${toProblem(error).message}).`, fix)
  }
  const { data: workflow } = workflowSchema.safeParse(json)
  if (!workflow) throw unusable(`The workflow ${path} is not in API format.`, fix)
  if (titled(workflow, 'person').length === 0) {
    throw unusable(`The workflow ${path} has no node for the photo.`, 'Give its Load Image node the title "person".')
  }
  return workflow
}

/** The ids of the nodes with this title, in any letter case and with or without a number after it. */
export function titled(workflow: Workflow, title: string): string[] {
  const pattern = new RegExp(`^\\s*${title}\\s*\\d*\\s*$`, 'i')
  return Object.keys(workflow).filter((id) => pattern.test(workflow[id]._meta?.title ?? ''))
}

/** Whether anything is wired to the photo's second output, which is its mask. */
export function usesMask(workflow: Workflow): boolean {
  const people = titled(workflow, 'person')
  return Object.values(workflow)
    .flatMap(({ inputs }) => Object.values(inputs))
    .some((link) => Array.isArray(link) && people.includes(String(link[0])) && link[1] === 1)
}

/** With new seeds, or a second attempt would be the first one again, from ComfyUI's cache. */
export function filledIn(template: Workflow, { person, garments, prompt, caption }: Filling): Workflow {
  const workflow = structuredClone(template)
  for (const id of titled(workflow, 'person')) workflow[id].inputs.image = person
  titled(workflow, 'garment').forEach((id, index) => {
    workflow[id].inputs.image = garments[index % garments.length]
  })
  for (const [title, text] of Object.entries({ prompt, caption })) {
    for (const { inputs } of titled(workflow, title).map((id) => workflow[id]))
      inputs[['prompt', 'value'].find((name) => name in inputs) ?? 'text'] = text
  }
  for (const { inputs } of Object.values(workflow)) {
    for (const key of ['seed', 'noise_seed']) if (typeof inputs[key] === 'number') inputs[key] = randomInt(2 ** 31)
  }
  return workflow
}

const unusable = (message: string, fix: string): WardrobeError =>
  new WardrobeError('OUTFIT_LOCAL_EDIT_UNAVAILABLE', message, fix)

import * as z from 'zod'
import type { AlignConfig } from '../config/parts'
import { defineArea, nothing, pathText, takes } from './define'

export const MESH_EXTENSIONS = ['obj', 'glb', 'gltf', 'fbx', 'blend']
export const BODY_EXTENSIONS = ['glb', 'gltf', 'vrm', 'fbx', 'blend']
export const PACK_EXTENSIONS = ['glb', 'gltf', 'fbx']

const draft = z.object({
  meshPath: pathText,
  bodyPath: pathText,
  name: z.string().min(1).max(200).optional(),
  mayRefit: z.boolean().optional(),
  /** The clip packs. The default is those in `anim/` that suit the body. */
  packs: z.array(pathText).max(50).optional(),
})

export interface DraftGarment {
  /** The mesh's own name, numbered if a garment has it already. */
  name: string
  align?: Partial<AlignConfig>
  /** Present if the garment needs a refit; `fromBody` is the body that it was made for, if that is known. */
  refit?: { fromBody?: string }
  /** What was decided, and what the artist should check. */
  summary: string[]
  notes: string[]
}

export const newGarmentApi = defineArea('newGarment', {
  /** The bodies that the workspace's garments wear, the commonest first, then the others in `bodies/`. */
  bodies: takes(nothing).returns<string[]>(),
  propose: takes(draft).returns<DraftGarment>(),
  /** Writes the proposed config and returns its path. */
  create: takes(draft.required({ name: true })).returns<string>(),
  /** Copies files dropped on a browser, which hides their paths, into a new folder under `sources/`. */
  upload: takes(
    z
      .array(z.object({ name: z.string().max(255), bytes: z.instanceof(Uint8Array) }))
      .min(1)
      .max(500),
  ).returns<string[]>(),
}).emits()

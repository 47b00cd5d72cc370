import * as z from 'zod'
import { AXES, HUMAN_BONES, type HumanBone } from '../character'
import { boneTitle } from '../character-text'
import { field } from './fields'

const boneField = (bone: HumanBone) =>
  field(z.string().min(1).optional(), boneTitle(bone), "The name of the body's bone.")

export const characterSchema = z.looseObject({
  metres_per_unit: field(
    z.number().min(1e-6).max(1e6).optional(),
    'Unit',
    "The length of one unit of the body's file: 0.01 for centimetres.",
    { unit: 'm' },
  ),
  up: field(z.enum(AXES).optional(), 'Up', "The axis of the body's file that points up, as glTF has it."),
  facing_deg: field(
    z.number().optional(),
    'Facing',
    'Where the body faces in its file: 0 is +Z, 90 is +X and 180 is -Z.',
    {
      unit: '°',
    },
  ),
  bones: field(
    z
      .looseObject(
        Object.fromEntries(HUMAN_BONES.map((bone) => [bone, boneField(bone)])) as Record<
          HumanBone,
          ReturnType<typeof boneField>
        >,
      )
      .optional(),
    'Bones',
    "The body's humanoid bones, under VRM's names for them.",
  ),
  skin: field(
    z.record(z.string(), z.boolean()).optional(),
    'Skin',
    'Whether a mesh is skin, by its name, the name of its material, or both as "mesh/material".',
  ),
})

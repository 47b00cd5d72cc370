import type { Part, Rig } from '../../../shared/model'
import { swingBoneNames, swingSchema } from '../../../shared/swing'
import { bonesReadBy } from '../../core/geometry/swing-playback'

/** A file's stored swing on a rig that has the file's extra bones. Undefined if it is damaged, or the rig lacks a bone. */
export function swingOn(stored: unknown, { names }: Rig): Part['swing'] {
  const swing = swingSchema.safeParse(stored).data
  if (!swing) return undefined
  const bones = swingBoneNames(swing)
  const isWhole = [...bones, ...swing.pieces.flatMap(bonesReadBy)].every((bone) => names.includes(bone))
  return isWhole ? { ...swing, nodes: bones.map((bone) => names.indexOf(bone)) } : undefined
}

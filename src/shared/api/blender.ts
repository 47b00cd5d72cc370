import * as z from 'zod'
import { type CheckpointState, EDIT_CHOICES, EDITABLE_STAGES } from '../blender'
import { defineArea, garmentRef, takes } from './define'

const stageRef = garmentRef.extend({ stage: z.enum(EDITABLE_STAGES) })

export const blenderApi = defineArea('blender', {
  checkpoints: takes(garmentRef).returns<CheckpointState[]>(),
  /**
   * Opens a stage in Blender, running the garment that far if needed. Returns the opened file, or nothing after a
   * cancel.
   */
  open: takes(stageRef).returns<string | undefined>(),
  choose: takes(stageRef.extend({ choice: z.enum(EDIT_CHOICES) })).returns(),
}).emits()

import * as z from 'zod'
import type { GarmentStatus } from '../status'
import { defineArea, garmentRef, nothing, takes } from './define'

/** What the list needs of a garment. Its absolute `configPath` is its id throughout the API. */
export interface GarmentEntry
  extends Pick<GarmentStatus, 'configPath' | 'name' | 'set' | 'parentPath' | 'state' | 'detail' | 'problem'> {
  /** A sign-off that rests on a waiver, or one that a later change has voided. */
  signoffNote?: 'waiver' | 'void'
  /** Goes up when the config, a file that it names or its results change. Load again when it does. */
  revision: number
}

export interface TrashedGarment {
  id: string
  name: string
  /** When it was trashed, in ISO 8601. */
  at: string
}

const named = garmentRef.extend({ name: z.string().min(1).max(200) })

export const garmentsApi = defineArea('garments', {
  list: takes(nothing).returns<GarmentEntry[]>(),
  status: takes(garmentRef).returns<GarmentStatus>(),
  /** These three return the path of the config that they made. */
  duplicate: takes(named).returns<string>(),
  variant: takes(named).returns<string>(),
  rename: takes(named).returns<string>(),
  /** Returns the garment's id in the trash. */
  trash: takes(garmentRef).returns<string>(),
  trashed: takes(nothing).returns<{ folder: string; garments: TrashedGarment[] }>(),
  /** Returns the path of the config that it put back. */
  restore: takes(z.object({ id: z.string().max(255) })).returns<string>(),
}).emits<{ changed: { updated: GarmentEntry[]; removed: string[] } }>()

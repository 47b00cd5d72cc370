import * as z from 'zod'
import type { Problem } from '../errors'
import type { RunSummary } from '../events'
import type { AddonInstallation, AddonStatus, FrameRenderer } from '../game'
import type { GateReport } from '../reports'
import { defineArea, garmentRef, takes } from './define'

export type GameGate = 'g8' | 'g7' | 'g6'

export interface GameView {
  gameDir?: string
  hasImportScript: boolean
  /** The camera and the add-on's state are absent where there is no game. */
  camera?: FrameRenderer
  addon?: AddonStatus
  set: string
  /** The garments that are verified together, this one included. */
  members: { name: string; configPath: string }[]
  /** What `register` writes for the config as it is now, or why it cannot. */
  registration: { text: string; note?: string; guesses: string[] } | { problem: Problem }
  reports: Partial<Record<GameGate, GateReport>>
  /** Whether `reports.g6` holds no verdict, but only frames that wait to be blessed because the baseline lacks some. */
  isUnjudged: boolean
  /** A hash of the frames in G6's report. */
  captureId: string
}

export interface FramePictures {
  current: Uint8Array
  /** The baseline and the difference, for a frame that was compared with a baseline. */
  compared?: { baseline: Uint8Array; difference: Uint8Array; changed: number }
}

const capture = garmentRef.extend({ captureId: z.string().max(64) })
const frame = capture.extend({ name: z.string().max(1000) })

export const gameApi = defineArea('game', {
  view: takes(garmentRef).returns<GameView>(),
  thumbnail: takes(frame).returns<Uint8Array>(),
  /** A frame at full size. From then on it counts as shown. */
  frame: takes(frame).returns<FramePictures>(),
  /** Blesses the frames. It refuses unless every frame has been shown, and they still show the garment as it is. */
  bless: takes(capture).returns<RunSummary[]>(),
  /** Writes the add-on into the garment's game. */
  installAddon: takes(garmentRef).returns<AddonInstallation>(),
  /** Import's dry run. */
  previewImport: takes(garmentRef).returns<string[]>(),
}).emits()

import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { asList } from '../../../shared/config/fields'
import { QC_PROFILES } from '../../../shared/config/qc'
import { InputError } from '../../../shared/errors'
import type { VerifyMode } from '../../../shared/game'
import { portablePath } from '../../io/files/portable-path'
import { isFolder } from '../../project/config/workspace'
import { baselineFolder, slugOf } from './neighbours'
import { genderIndex, requireExport, requireGame, type Subject } from './project'

const PICTURE = /\.(png|jpe?g|webp)$/i

/** Everything that decides what verify captures and what it does with the frames. */
export interface CapturePlan {
  gameDir: string
  /** Absent when our rasteriser stands in for the game. */
  script?: string
  set: string
  gender: 0 | 1
  clips: string[]
  frames: number
  maxDiff?: number
  mode: VerifyMode
  baselineDir: string
  outDir: string
}

/** The mode follows from the disk, unless a bless was asked for. */
export function planCapture(subject: Subject, bless = false): CapturePlan {
  const { gameDir, script } = requireGame(subject, 'verify')
  const garment = requireExport(subject)
  const {
    clips = QC_PROFILES['verify.clips'].deep,
    frames = QC_PROFILES['verify.frames'].deep,
    ...verify
  } = garment.verify ?? {}
  const baselineDir = baselineFolder(garment, subject.workspace)
  const outDir = verify.out_dir || join(gameDir, '.game-cli', 'clothing-qa', slugOf(garment))
  const names = asList(clips).flatMap((text) => text.match(/[^\s,]+/g) ?? [])
  const refuse = (place: string, message: string, fix: string): InputError =>
    new InputError({ file: subject.configPath, place, message, fix })
  if (names.length === 0) throw refuse('verify.clips', 'There is no clip to capture.', 'Name at least one.')
  if (portablePath(baselineDir.toLowerCase(), outDir.toLowerCase()) === '.')
    throw refuse('verify.out_dir', 'The frames would be captured over their own baseline.', 'Choose another folder.')
  return {
    ...{ gameDir, script, frames, baselineDir, outDir, clips: names, maxDiff: verify.max_diff },
    set: garment.export.set,
    gender: genderIndex(garment.export.gender),
    mode: bless ? 'bless' : isFolder(baselineDir) ? 'diff' : 'capture',
  }
}

/** The pictures in a folder and below it, by their paths from there. */
export function picturesIn(folder: string): string[] {
  if (!existsSync(folder)) return []
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => PICTURE.test(name))
  return names
    .map((name) => portablePath(folder, join(folder, name)))
    .sort(new Intl.Collator('en', { numeric: true }).compare)
}

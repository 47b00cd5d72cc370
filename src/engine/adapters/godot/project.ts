/** The game's repo, and where a garment's files sit in it. */
import { existsSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import type { Config } from '../../../shared/config/schema'
import { InputError } from '../../../shared/errors'
import { TOOLS } from '../../../shared/tools'
import { portablePath } from '../../io/files/portable-path'
import { followLinks } from '../../io/files/within'
import { exportFileNames } from '../../project/config/file-names'
import { isGodotProject } from '../../project/config/game-dir'
import type { StepContext } from '../../project/work/step-context'

export const SCRIPTS = { import: 'tools/targeted_reimport.sh', verify: 'tools/clothing_motion_qa.sh' } as const
const DEFAULT_TIMEOUT_S = 600

/** The garment that the game's stages act on. A `StepContext` or a `Resolution` satisfies it. */
export type Subject = Pick<StepContext, 'config' | 'configPath' | 'workspace' | 'workDir' | 'gameDir'>
export type Exported = Pick<Config, 'name' | 'catalog' | 'verify'> & {
  export: NonNullable<Config['export']>
  parts: Record<string, { slot: string }>
}

export interface Asset {
  slot: string
  path: string
}

export function requireExport({ config, configPath }: Subject): Exported {
  if (config.export) return config as ReturnType<typeof requireExport>
  throw new InputError({
    file: configPath,
    place: 'export',
    message: "The game's stages need to know the garment's set, gender and folder.",
    fix: 'Add an export block.',
  })
}

export function assetsOf(garment: Exported): Asset[] {
  return Object.entries(exportFileNames(garment)).map(([slot, name]) => ({
    slot,
    path: join(garment.export.out_dir, name),
  }))
}

/** The garment's GLBs in `out_dir`, all of which must be there. */
export function requireAssets(subject: Subject): Asset[] {
  const assets = assetsOf(requireExport(subject))
  if (assets.length === 0)
    throw new InputError({ file: subject.configPath, place: 'parts', message: 'There are no parts.' })
  const missing = assets.find(({ path }) => !existsSync(path))
  if (missing) throw new InputError({ file: missing.path, message: 'This GLB is missing.', fix: 'Run export first.' })
  return assets
}

/** Returns the game's script for a stage, or undefined for a Godot project that has none. */
export function scriptOf(gameDir: string, stage: keyof typeof SCRIPTS): string | undefined {
  const script = join(gameDir, SCRIPTS[stage])
  return existsSync(script) ? script : undefined
}

export function requireGame({ gameDir }: Subject, stage: keyof typeof SCRIPTS): { gameDir: string; script?: string } {
  if (!gameDir)
    throw new InputError({ message: `No game repo was found, and ${stage} needs one.`, fix: TOOLS.game.howToGet })
  const script = scriptOf(gameDir, stage)
  if (script || isGodotProject(gameDir)) return { gameDir, script }
  const message = `This folder is not a game repo: it has neither project.godot nor ${SCRIPTS[stage]}.`
  throw new InputError({ file: gameDir, message, fix: TOOLS.game.howToGet })
}

/** Returns the `res://` path of a file or folder, or undefined for one outside the game. */
export function resPath(gameDir: string | undefined, path: string): string | undefined {
  if (!gameDir) return undefined
  const isInside = (way: string): boolean => !isAbsolute(way) && !/^\.\.(\/|$)/.test(way)
  const asWritten = portablePath(gameDir, path)
  const way = isInside(asWritten) ? asWritten : portablePath(followLinks(gameDir), followLinks(path))
  return isInside(way) ? `res://${way === '.' ? '' : way}` : undefined
}

/** The test bed's number for a gender. */
export function genderIndex(gender: string): 0 | 1 {
  return /^f/i.test(gender) ? 1 : 0
}

export function timeLimitMs({ config }: Subject): number {
  return (config.verify?.timeout_s ?? DEFAULT_TIMEOUT_S) * 1000
}

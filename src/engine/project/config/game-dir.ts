import { existsSync, readdirSync } from 'node:fs'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import { findAbove } from '../../io/files/find-above'
import { settingsStore } from '../settings/settings'
import { isFolder } from './workspace'

export interface GameSearch {
  workspace: string
  /** The folder that `--game` names. */
  gameDir?: string
  /** The config's absolute `export.out_dir`. */
  outDir?: string
  /** The game found beside each workspace. A caller that resolves many configs at once keeps one for them all. */
  gamesBeside?: Map<string, string | undefined>
}

export const isGodotProject = (folder: string): boolean => existsSync(join(folder, 'project.godot'))

/**
 * Finds the game from the first of: `--game`, `GARMENT_GAME`, the settings, a Godot project above the output folder,
 * and one beside the repo.
 */
export async function findGameDir(search: GameSearch): Promise<string | undefined> {
  const { workspace, gameDir, outDir, gamesBeside = new Map<string, string | undefined>() } = search
  if (gameDir && !isFolder(gameDir)) {
    throw new InputError({ file: gameDir, message: 'There is no such game folder.', fix: 'Check --game.' })
  }
  // Damaged settings are the app's to report, and must not stop every run.
  const named = gameDir || process.env.GARMENT_GAME || (await settingsStore.read().catch(() => undefined))?.tools.game
  if (named) return resolve(named)
  const above = outDir && isAbsolute(outDir) && findAbove(outDir, isGodotProject)
  if (above) return above
  if (!gamesBeside.has(workspace)) gamesBeside.set(workspace, gameBesideRepo(workspace))
  return gamesBeside.get(workspace)
}

/**
 * Finds the only Godot project beside the repo, which without git is the workspace or its parent. If there are several,
 * none is chosen.
 */
function gameBesideRepo(workspace: string): string | undefined {
  const repo = findAbove(workspace, (folder) => existsSync(join(folder, '.git')))
  for (const candidate of repo ? [repo] : [workspace, dirname(workspace)]) {
    const games = foldersIn(dirname(candidate)).filter(isGodotProject)
    if (games.length > 0) return games.length === 1 ? games[0] : undefined
  }
  return undefined
}

function foldersIn(parent: string): string[] {
  try {
    const entries = readdirSync(parent, { withFileTypes: true })
    return entries.filter((entry) => !entry.isFile()).map((entry) => join(parent, entry.name))
  } catch {
    // A folder that we may not list holds no game that we could use.
    return []
  }
}

/** Those of the named clip packs that exist, each taken from the game if it is there, else from the workspace. */
export function findPacks(names: readonly string[], workspace: string, gameDir?: string): string[] {
  const folders = [...(gameDir ? [join(gameDir, 'assets', 'quaternius', 'anim')] : []), join(workspace, 'anim')]
  return names.flatMap((name) => folders.map((folder) => join(folder, name)).find((path) => existsSync(path)) ?? [])
}

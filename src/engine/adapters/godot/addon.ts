/** The add-on in a game: whether it is there, and installing it. */
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join, resolve, sep } from 'node:path'
import { InputError } from '../../../shared/errors'
import { ADDON_FOLDER, type AddonInstallation, type AddonStatus } from '../../../shared/game'
import { writeAtomic } from '../../io/files/atomic'
import { hashBytes } from '../../io/files/hash'
import { decodeText } from '../../io/files/text'
import { resourcePath } from '../../package-paths'
import { isGodotProject } from '../../project/config/game-dir'
import { sourceFiles } from './catalog-source'

/** The oldest add-on that can play today's exports. Raise it, and the version in plugin.cfg, when exports need more. */
const OLDEST_USABLE = '0.3.0'
/** Earlier versions of Godot drop glTF extras on import. */
export const OLDEST_GODOT = '4.4'
/** Godot does not look into a folder whose name starts with a dot. */
const REPLACED_FOLDER = '.replaced'

const shippedPath = (name = ''): string => resourcePath('godot', ADDON_FOLDER, name)

/** Git may check a file out with either kind of line ending, which makes no difference to Godot. */
function textOf(path: string): string | undefined {
  return existsSync(path) ? decodeText(readFileSync(path)).replaceAll('\r\n', '\n') : undefined
}

function shippedFiles(): string[] {
  const names = readdirSync(shippedPath(), { recursive: true, encoding: 'utf8' })
  return names.filter((name) => statSync(shippedPath(name)).isFile())
}

function versionIn(folder: string): string | undefined {
  return /^version\s*=\s*"([^"]*)"/m.exec(textOf(join(folder, 'plugin.cfg')) ?? '')?.[1]
}

export function isOlder(version: string, than: string): boolean {
  return new Intl.Collator('en', { numeric: true }).compare(version, than) < 0
}

export function addonStatus(gameDir: string): AddonStatus {
  const folder = join(gameDir, ADDON_FOLDER)
  const project = textOf(join(gameDir, 'project.godot')) ?? ''
  const godot = /^config\/features\s*=.*?"(\d+\.\d+)"/m.exec(project)?.[1]
  const version = versionIn(folder)
  return {
    state: stateOf(folder, version),
    version,
    hasAutoload: new RegExp(
      `^\\w+\\s*=\\s*"\\*?(res://${ADDON_FOLDER}/auto_drive\\.gd|${uidOf(folder, 'auto_drive.gd')})"`,
      'm',
    ).test(project),
    oldGodot: godot && isOlder(godot, OLDEST_GODOT) ? godot : undefined,
  }
}

/** A pattern for a script's unique id, by which newer editors name it in place of its path. */
function uidOf(folder: string, script: string): string {
  return /^uid:\/\/\w+/.exec(textOf(join(folder, `${script}.uid`)) ?? '')?.[0] ?? '(?!)'
}

/** Whether one of the game's own scripts or scenes loads a script of the add-on that drives garments. */
export function loadsAddon(gameDir: string): boolean {
  const folder = join(gameDir, ADDON_FOLDER)
  const mention = new RegExp(
    ['garments', 'auto_drive'].map((name) => `garment_studio/${name}\\.gd|${uidOf(folder, `${name}.gd`)}`).join('|'),
  )
  return sourceFiles(gameDir, /\.(gd|cs|tscn)$/).some(
    (path) => !path.startsWith(folder + sep) && mention.test(textOf(path) ?? ''),
  )
}

function stateOf(folder: string, version: string | undefined): AddonStatus['state'] {
  const files = shippedFiles()
  const present = files.filter((name) => existsSync(join(folder, name)))
  if (present.length === 0) return 'missing'
  if (!version) return 'incomplete'
  if (isOlder(version, OLDEST_USABLE)) return 'too-old'
  if (isOlder(versionIn(shippedPath()) ?? '', version)) return 'newer'
  if (present.length < files.length) return 'incomplete'
  return files.every((name) => textOf(join(folder, name)) === textOf(shippedPath(name))) ? 'current' : 'changed'
}

/** Writes the add-on's folder and nothing outside it. A file that it replaces is kept in the folder's `.replaced/`. */
export async function installAddon(game: string): Promise<AddonInstallation> {
  const gameDir = resolve(game.replace(/(^|[\\/])project\.godot$/i, '$1'))
  if (!isGodotProject(gameDir))
    throw new InputError({
      file: gameDir,
      message: 'This is not a Godot project: there is no project.godot in it.',
      fix: "Name the folder that holds the game's project.godot.",
    })
  const folder = join(gameDir, ADDON_FOLDER)
  const before = addonStatus(gameDir)
  if (before.state === 'newer')
    throw new InputError({
      file: folder,
      message: `The game has version ${before.version} of the add-on, which is newer than this program's.`,
      fix: 'Update Garment Studio, or delete that folder to go back.',
    })
  const differing = shippedFiles().filter((name) => textOf(join(folder, name)) !== textOf(shippedPath(name)))
  const kept: string[] = []
  // The version goes last, so that an update that was cut short is not taken for a finished one.
  for (const name of differing.sort((a, b) => Number(a === 'plugin.cfg') - Number(b === 'plugin.cfg'))) {
    const path = join(folder, name)
    if (existsSync(path)) {
      const bytes = readFileSync(path)
      const copy = join(folder, REPLACED_FOLDER, `${name}.${hashBytes(bytes).slice(0, 8)}`)
      await writeAtomic(copy, bytes)
      kept.push(copy)
    }
    await writeAtomic(path, readFileSync(shippedPath(name)))
  }
  return { ...addonStatus(gameDir), folder, kept, written: differing.length }
}

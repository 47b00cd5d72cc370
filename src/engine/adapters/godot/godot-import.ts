/**
 * Imports assets into a project that has no import script. Godot's exit code proves nothing, so its files are checked.
 */
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { InputError } from '../../../shared/errors'
import { lastWords, runProcess } from '../../io/process/run-process'
import type { StepContext } from '../../project/work/step-context'
import { requireGodot } from '../discovery/find-tools'
import type { ScriptReport } from './game-script'
import { forceImport, type GodotAsset, importFault, wasAttempted } from './import-cache'
import { requireAssets, resPath, type Subject, timeLimitMs } from './project'

const SHOWN_ERRORS = 5

/** The garment's GLBs, each of which must be where Godot looks. */
export function godotAssets(subject: Subject, gameDir: string): GodotAsset[] {
  return requireAssets(subject).map(({ path }) => {
    const refuse = (message: string): InputError =>
      new InputError({
        file: subject.configPath,
        place: 'export.out_dir',
        message,
        fix: `Export to a folder of assets in ${gameDir}.`,
      })
    const res = resPath(gameDir, path)
    if (!res) throw refuse(`${path} is outside the game, so Godot cannot import it.`)
    const folders = res.slice('res://'.length).split('/').slice(0, -1)
    const ignored = folders.find(
      (name, depth) => name.startsWith('.') || existsSync(join(gameDir, ...folders.slice(0, depth + 1), '.gdignore')),
    )
    if (ignored) throw refuse(`Godot ignores the folder ${ignored}: it is hidden, or holds a .gdignore.`)
    return { gameDir, path, res }
  })
}

export async function importWithGodot(context: StepContext, gameDir: string): Promise<ScriptReport> {
  const assets = godotAssets(context, gameDir)
  const godot = await requireGodot()
  for (const asset of assets) await forceImport(asset, context.workDir)
  let said = await runGodot(context, godot.path, gameDir)
  if (!assets.every(wasAttempted)) {
    context.log('info', "Godot skipped a file, as it may on a project's first import. Running it once more.")
    said = await runGodot(context, godot.path, gameDir)
  }
  const errorOf = ({ res }: GodotAsset): string | undefined =>
    said.errors.find((line) => line.includes(`Error importing '${res}'`))
  const skipped = assets.find((asset) => !wasAttempted(asset) && !errorOf(asset))
  if (skipped)
    throw new InputError({
      file: skipped.path,
      message: `Godot reported success twice without importing it.${lastWords(said.output)}`,
      fix: "Open the project in Godot's editor once, close it, and try again.",
    })
  const failures = assets.flatMap((asset) => {
    const detail = errorOf(asset) ?? importFault(asset)
    return detail ? [{ part: basename(asset.path), detail }] : []
  })
  const unrelated = said.errors.filter((line) => !assets.some(({ res }) => line.includes(res)))
  return {
    pass: failures.length === 0,
    failures,
    metrics: { imported: assets.length - failures.length, assets: assets.map(({ res }) => res), godot: godot.version },
    warnings: unrelated.slice(0, SHOWN_ERRORS).map((line) => `Godot also said: ${line}`),
  }
}

async function runGodot(
  context: StepContext,
  file: string,
  gameDir: string,
): Promise<{ errors: string[]; output: string }> {
  const errors = new Set<string>()
  const { exitCode, output } = await runProcess({
    ...{ file, context, cwd: gameDir, name: 'Godot', timeoutMs: timeLimitMs(context) },
    args: ['--headless', '--path', gameDir, '--import'],
    onLine(line) {
      if (line.includes('Error importing') || (line.includes('ERROR:') && errors.size < SHOWN_ERRORS))
        errors.add(line.trim())
    },
  })
  if (exitCode === 0) return { errors: [...errors], output }
  throw new InputError({
    message: `Godot exited with ${exitCode}.${lastWords(output)}`,
    fix: 'The log has its full output.',
  })
}

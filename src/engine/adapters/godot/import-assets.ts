import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { removePath, writeAtomic } from '../../io/files/atomic'
import type { ProcessContext } from '../../io/process/run-process'
import type { StepContext } from '../../project/work/step-context'
import { reportFile } from '../../project/work/work-state'
import { requireBash, requireGodot } from '../discovery/find-tools'
import { withGameToItself } from './game-lock'
import { bashPath, runScript, type ScriptCall, type ScriptReport, scriptError, scriptVerdict } from './game-script'
import { godotAssets, importWithGodot } from './godot-import'
import { cacheEntries } from './import-cache'
import { requireAssets, requireGame, SCRIPTS, type Subject } from './project'

/** Says what will do the import, or throws why nothing can. */
export async function requireImporter(subject: Subject): Promise<string> {
  const { gameDir, script } = requireGame(subject, 'import')
  requireAssets(subject)
  if (script) {
    await requireBash()
    return `the game's ${SCRIPTS.import}`
  }
  const { version } = await requireGodot()
  godotAssets(subject, gameDir)
  return `Godot ${version}, headless`
}

function scriptCall(
  subject: Subject,
  gameDir: string,
  script: string,
  ...flags: string[]
): ScriptCall & { reportPath: string } {
  const reportPath = join(subject.workDir, reportFile('g7'))
  const assets = requireAssets(subject).map(({ path }) => bashPath(path))
  return { gameDir, script, reportPath, args: ['--report', bashPath(reportPath), ...flags, ...assets] }
}

export function importAssets(context: StepContext): Promise<ScriptReport> {
  const { gameDir, script } = requireGame(context, 'import')
  return withGameToItself(context, () =>
    script
      ? scriptVerdict(context, { ...scriptCall(context, gameDir, script), gate: 'g7' })
      : importWithGodot(context, gameDir),
  )
}

/** Lists, as lines to show, what an import would delete from Godot's cache. G7's report is left as it was. */
export async function previewImport(context: Subject & ProcessContext): Promise<string[]> {
  const { gameDir, script } = requireGame(context, 'import')
  if (!script)
    return godotAssets(context, gameDir).flatMap((asset) => {
      const entries = cacheEntries(asset).map((path) => `  would delete ${path}`)
      return [asset.res, ...(entries.length > 0 ? entries : ['  has not been imported yet'])]
    })
  const call = scriptCall(context, gameDir, script, '--dry-run')
  const report = existsSync(call.reportPath) ? readFileSync(call.reportPath) : undefined
  mkdirSync(dirname(call.reportPath), { recursive: true })
  try {
    const result = await runScript(context, call)
    if (result.exitCode !== 0) throw scriptError(script, result, ' in its dry run')
    return result.output.trimEnd().split('\n')
  } finally {
    await (report ? writeAtomic(call.reportPath, report) : removePath(call.reportPath))
  }
}

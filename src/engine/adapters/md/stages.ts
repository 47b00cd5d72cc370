/** Draft, drape and publish, done by Marvelous Designer. */
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { asList } from '../../../shared/config/fields'
import { InputError, type Problem } from '../../../shared/errors'
import { MD_FILES_VERSION, type MdStage } from '../../../shared/md-bridge'
import type { Pattern } from '../../../shared/pattern'
import { namesIn } from '../../io/files/atomic'
import { stampOf } from '../../io/files/file-mark'
import { readCached } from '../../io/files/stored'
import { keepingReplaced } from '../../project/work/backups'
import { DRAPE_SNAPSHOT } from '../../project/work/published'
import type { StepContext } from '../../project/work/step-context'
import { type Bridge, SCRIPT_FILE } from './bridge'
import { bridgeFor } from './choose-bridge'
import { emitScript, MD_FOLDER } from './emit-script'
import { emitWithStudio } from './studio-bridge'
import { requireDraftTool } from './studio-tools'

/** The absolute paths of the files that Marvelous Designer writes. */
export interface MdOutputs {
  snapshot?: string
  mesh?: string
}

interface ScriptResult {
  run_id: string
  warnings: string[]
  problem?: Problem
}

/** Without a `pattern`, the `md` block is in a studio's own form, and its `draft_garment.py` writes the script. */
export async function runMdStage(
  context: StepContext,
  stage: MdStage,
  pattern: Pattern | undefined,
): Promise<MdOutputs> {
  if (!pattern) return runStudioScript(context, stage)
  // The script comes first, so that it can be run by hand where there is no bridge.
  const { timeoutS, runId } = await emitScript(context, [stage], pattern)
  const bridge = await readyBridge(context)
  const error = await bridge.run(join(context.workDir, SCRIPT_FILE), timeoutS, context)
  const result = readCached<ScriptResult>(join(context.workDir, MD_FOLDER, 'result.json'), MD_FILES_VERSION)
  if (result?.run_id !== runId) throw scriptFailed(context, error ?? 'It left no result.')
  for (const warning of result.warnings) context.log('warn', warning)
  if (result.problem) throw new InputError(result.problem)
  return collect(context, stage)
}

async function readyBridge({ workspace, signal, log }: StepContext): Promise<Bridge> {
  const bridge = bridgeFor(workspace)
  const { state, detail, instruction, mdVersion } = await bridge.ping(signal)
  if (state !== 'ready') throw new InputError({ message: detail, fix: instruction })
  if (mdVersion) log('debug', `Marvelous Designer ${mdVersion}`)
  return bridge
}

function scriptFailed({ workDir }: StepContext, reason: string): InputError {
  const message = `The script did not run to its end in Marvelous Designer. ${reason.trim()}`
  return new InputError({ file: join(workDir, SCRIPT_FILE), message })
}

/**
 * Collects a stage's output. Marvelous Designer writes only under the work folder, and the runner places the files from
 * there.
 */
async function collect(context: StepContext, stage: MdStage): Promise<MdOutputs> {
  const { md = {} } = context.config
  const made = (...segments: string[]): string => join(context.workDir, MD_FOLDER, ...segments)
  if (stage === 'draft') {
    if (!md.presim_snapshot) return {}
    await context.adopt(`${MD_FOLDER}/presim.png`)
    await context.place(`${MD_FOLDER}/presim.png`, md.presim_snapshot)
    return {}
  }
  if (stage === 'drape') {
    await context.write(DRAPE_SNAPSHOT, readFileSync(made('snapshot.png')))
    if (md.snapshot) await context.place(DRAPE_SNAPSHOT, md.snapshot)
    return { snapshot: join(context.workDir, DRAPE_SNAPSHOT) }
  }
  return { mesh: made('export', 'garment.obj'), snapshot: made('snapshot.png') }
}

/**
 * Runs a studio's own script. It writes where its config says and reports nothing, so its results are read from the
 * disk.
 */
async function runStudioScript(context: StepContext, stage: MdStage): Promise<MdOutputs> {
  const { workDir, config } = context
  const { snapshot, presim_snapshot: presim, export_dir: exportDir } = config.md ?? {}
  const tool = requireDraftTool(context)
  const bridge = await readyBridge(context)
  const scriptPath = join(workDir, SCRIPT_FILE)
  const timeoutS = await emitWithStudio(tool, workDir, stage, context)
  await context.adopt(SCRIPT_FILE)
  // Marvelous Designer reports success and writes nothing if the export folder does not exist.
  if (stage === 'publish' && exportDir) mkdirSync(exportDir, { recursive: true })
  if (stage === 'drape' && snapshot) mkdirSync(dirname(snapshot), { recursive: true })
  const published = (): string[] => (stage === 'publish' ? [...everythingIn(exportDir), ...asList(config.source)] : [])
  const before = new Map([...published(), ...asList(snapshot)].map((path) => [path, stampOf(path)]))
  const isNew = (path: string): boolean => existsSync(path) && stampOf(path) !== before.get(path)
  const { result: error, replaced } = await keepingReplaced(workDir, [...before.keys(), ...asList(presim)], () =>
    bridge.run(scriptPath, timeoutS, context),
  )
  for (const { path, copy } of replaced) context.log('info', `The script replaced ${path}. A copy is kept at ${copy}.`)
  if (error) throw scriptFailed(context, error)
  const readsSnapshot = config.expect.bands && !config.expect.drape?.snapshot
  if (stage === 'drape' && snapshot && readsSnapshot && !isNew(snapshot))
    throw scriptFailed(context, `The script did not write ${snapshot}, so G1 would measure an old drape.`)
  if (stage !== 'publish') return { snapshot }
  const mesh = meshesIn(exportDir).find(isNew)
  const isDone = config.source ? !exportDir || published().some(isNew) : mesh
  if (!isDone) throw scriptFailed(context, 'The script left no new mesh in md.export_dir.')
  return { snapshot, mesh }
}

function everythingIn(folder: string | undefined): string[] {
  return folder ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)) : []
}

/** Lists the meshes in a folder, with those that can be read without Blender first. */
function meshesIn(folder: string | undefined): string[] {
  const paths = folder ? namesIn(folder).map((name) => join(folder, name)) : []
  return [/\.obj$/i, /\.gl(b|tf)$/i, /\.fbx$/i].flatMap((ending) => paths.filter((path) => ending.test(path)))
}

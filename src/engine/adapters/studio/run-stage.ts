/** One stage of the studio's `garment_pipeline.py`. */
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { type JsonObject, withValue } from '../../../shared/config/json'
import type { StageId } from '../../../shared/reports'
import { BLEND_FILES, isEditable } from '../../project/work/hand-edits'
import { sourceOf } from '../../project/work/published'
import type { Stage, StepContext } from '../../project/work/step-context'
import { blendAmong } from '../blender/checkpoint-files'
import { needsBlender } from '../blender/needs-blender'
import { runStudioScript, type StudioCall, scriptFault } from './run-script'

const STAGING = 'export'

export function studioStage(call: StudioCall, stage: StageId): Stage {
  return async (context) => {
    const args = ['--config', context.resolvedPath, '--stage', stage]
    if (stage === 'census') await dependOnSideFiles(context)
    const result = await runStudioScript(context, {
      script: call.script,
      kind: 'blender',
      args,
      config: configFor(call, stage),
    })
    if (result.exitCode !== 0) throw scriptFault(call.script, `${stage} ended with code ${result.exitCode}`, result)
    const lacking = lackingOutput(stage, result.written)
    if (lacking) throw scriptFault(call.script, `${stage} reported success but wrote ${lacking}`, result)
    await adoptOutputs(context, stage, result.written)
  }
}

/**
 * Records the source's MTL, textures and buffers as inputs. A source that cannot be read is left for the script to
 * report.
 */
async function dependOnSideFiles(context: StepContext): Promise<void> {
  const source = sourceOf(context)
  if (!source || needsBlender(source)) return
  const { readSource } = await import('../sources/read-source')
  await readSource(source, { dependOn: context.dependOn, note: () => {} }).catch(() => {})
}

/**
 * Returns the config that the script must see in place of `resolved.json`, if any. Stages that write shipped files are
 * pointed at the work folder. The runner places each file from there, keeps what it replaces, and places none after a
 * crash.
 */
function configFor({ resolution }: StudioCall, stage: StageId): JsonObject | undefined {
  const { config, resolved, workDir } = resolution
  const source = config.source ? undefined : sourceOf(resolution)
  const sourced = source ? { ...resolved, source } : undefined
  if (!config.export || (stage !== 'export' && stage !== 'bake')) return sourced
  mkdirSync(join(workDir, STAGING), { recursive: true })
  return withValue(sourced ?? resolved, ['export', 'out_dir'], join(workDir, STAGING))
}

function lackingOutput(stage: StageId, written: string[]): string | undefined {
  if (stage === 'export') return written.some((file) => /\.glb$/i.test(file)) ? undefined : 'no GLB to export.out_dir'
  const promised = stage === 'census' ? 'census.json' : isEditable(stage) ? BLEND_FILES[stage] : undefined
  if (promised) return written.includes(promised) ? undefined : `no ${promised}`
  return written.length > 0 ? undefined : 'nothing to the work folder'
}

/**
 * Records a stage's own outputs only. A shared file, such as a log that every stage adds to, would make each stage
 * invalidate the one before.
 */
async function adoptOutputs(context: StepContext, stage: StageId, written: string[]): Promise<void> {
  const outDir = context.config.export?.out_dir
  for (const file of written) {
    const isShipped = file.startsWith(`${STAGING}/`)
    const isResult = file === blendAmong(written, stage) || (stage === 'census' && file === 'census.json')
    if (isShipped || isResult) await context.adopt(file)
    if (isShipped && outDir) await context.place(file, join(outDir, file.slice(STAGING.length)))
  }
}

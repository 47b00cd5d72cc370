import { join } from 'node:path'
import { isOurForm } from '../../../shared/config/md'
import { MD_STAGES, type MdStage } from '../../../shared/md-bridge'
import { SCRIPT_FILE } from '../../adapters/md/bridge'
import { emitScript } from '../../adapters/md/emit-script'
import { emitWithStudio } from '../../adapters/md/studio-bridge'
import { requireDraftTool } from '../../adapters/md/studio-tools'
import { loadBodyOf } from '../../adapters/sources/body-cache'
import type { Job } from '../../core/threads/job'
import { jsonText } from '../../io/files/stored'
import { RunLogger } from '../../pipeline/runner/run-logger'
import { loadPattern } from '../../pipeline/steps/load-pattern'
import { resolveConfig } from '../../project/config/resolve'
import { WorkFolder } from '../../project/work/work-folder'

interface ScriptRequest {
  configPath: string
  workspace?: string
  stage: MdStage | 'all'
}

/** Writes a garment's `md_script.py` and sends it nowhere. */
export const writeScript: Job<ScriptRequest, { path: string; timeout_s: number }> = async (
  { stage, ...ref },
  hooks,
) => {
  const resolution = await resolveConfig(ref)
  const { config, workDir } = resolution
  const { log } = new RunLogger(hooks.emit)
  return WorkFolder.open(resolution, { ...hooks, log }, async (folder) => {
    const path = join(workDir, SCRIPT_FILE)
    if (!isOurForm(config.md)) {
      const tool = requireDraftTool(resolution)
      await folder.write(folder.path('resolved.json'), jsonText(resolution.resolved))
      await folder.save()
      return { path, timeout_s: await emitWithStudio(tool, workDir, stage, { signal: hooks.signal, log }) }
    }
    const context = {
      ...resolution,
      log,
      dependOn: () => {},
      body: async () => (await loadBodyOf(config)).body,
      write: async (file: string, data: Uint8Array | string) => void (await folder.write(folder.path(file), data)),
    }
    const { timeoutS } = await emitScript(context, stage === 'all' ? MD_STAGES : [stage], await loadPattern(context))
    await folder.save()
    return { path, timeout_s: timeoutS }
  })
}

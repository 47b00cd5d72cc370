import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runGarment } from '../../src/engine/pipeline/runner/run'
import { resolveConfig } from '../../src/engine/project/config/resolve'
import { fixtureClip } from './fixture'
import { fixtureWorkspace } from './fixture-files'

/** A finished deep run of a skirt that is pinned to the hips, so that both thighs come through it in a long stride. */
export async function stiffRun({ idleDegrees = 0 } = {}) {
  const penetration = { count: 'visible', anim_pack: ['anim/UAL1.glb'], pose_source: 'clips', max_render_frames: 2 }
  const files = await fixtureWorkspace({
    clips: [fixtureClip('Idle_Loop', idleDegrees), fixtureClip('Walk_Loop', 40), fixtureClip('Dance_Loop', 1)],
    config: {
      parts: { Skirt: { slot: 'Legs', weights: 'rigid:Hips' } },
      skin: { repair: false },
      expect: { penetration },
      qc: { pin: ['pose_source', 'max_render_frames'] },
    },
  })
  const { configPath, workDir } = files
  const reports = []
  const emit = (event) => event.type === 'report' && reports.push(event.report)
  const summary = await runGarment(
    { configPath, qc: 'deep', gateStop: false },
    { emit, signal: new AbortController().signal },
  )
  const { config } = await resolveConfig({ configPath })
  const readArtifact = async (path) => readFileSync(join(workDir, path))
  return { ...files, summary, reports, config, readArtifact, g5: reports.find(({ gate }) => gate === 'g5') }
}

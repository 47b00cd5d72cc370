/** Swinging cloth in every frame of every clip, beside the baseline's skinning of the same mesh, and its cost in Godot. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packPoses } from '../src/engine/adapters/godot/bed-poses'
import { addSwing } from '../src/engine/cloth/swing/add-swing'
import { samplePose } from '../src/engine/core/geometry/clip'
import { readBody } from '../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../src/engine/io/gltf/read-skinned'
import { findClips } from '../src/engine/measure/penetration/find-clips'
import { packageRoot } from '../src/engine/package-paths'
import { SWING_PRESETS } from '../src/shared/config/swing'
import { hasGodot, runInGodot } from '../test/helpers/godot/run'
import { BODY, baselineOf, onlyGlb, PACK, type Row, SHARED, seconds, timeCli, writeConfig } from './harness'
import { measureLibrary } from './library'

const GARMENTS = {
  strands: { md: { template: 'strip_skirt' } },
  cape: { source: join(SHARED, 'cases', 'garments', 'cape.obj'), align: { scale_z: 1 } },
  long_skirt: { md: { template: 'skirt', params: { length: 0.9, flare: 1.9 } } },
  dress: { md: { template: 'dress' } },
}
const EVERYDAY = ['Idle_Loop', 'Walk_Loop', 'Jog_Fwd_Loop', 'Dance_Loop']

export async function benchSwing(workspace: string): Promise<Row[]> {
  const body = await readBody(join(workspace, BODY))
  const clips = (await findClips(body, 'all', [join(workspace, PACK)])).found.map(({ clip }) => clip)
  const rows: Row[] = []
  const glbs: Record<string, Uint8Array> = {}
  for (const [kind, source] of Object.entries(GARMENTS)) {
    const name = `swing_${kind}`
    const config = {
      engine: 'builtin',
      body: BODY,
      parts: { Cloth: { slot: 'Body', tris: 3000, swing: true } },
      expect: { penetration: { max_verts: 0, depth_mm: 1, anim_pack: [PACK] } },
      qc: { pin: ['anim_pack'] },
    }
    const path = writeConfig(workspace, name, { ...config, ...source, skin: { correctives: true } })
    timeCli(workspace, ['run', path, '--from', 'md' in source ? 'draft' : 'census', '--to', 'export'])
    const draped = { source: join('drapes', name, `${name}_v001.obj`), align: { scale_z: 0.001 } }
    writeConfig(workspace, `${name}_base`, { ...config, ...('md' in source ? draped : source) })
    const baseline = baselineOf(workspace, `${name}_base`)
    const glb = onlyGlb(join(workspace, 'out', name))
    glbs[`${kind}.glb`] = readFileSync(glb)
    const [own, base] = [glb, baseline.glb].map((file) => measureLibrary(workspace, file))
    const everyday = own.per_clip?.filter(({ clip }) => EVERYDAY.includes(clip)) ?? []
    const skinned = await readSkinnedGarment(baseline.glb, body)
    const settings = { [skinned.parts[0].name]: SWING_PRESETS.cotton }
    const before = performance.now()
    addSwing(skinned, body, { name, settings, clips })
    const row = (work: string, measured: string, target: string): number =>
      rows.push({ work: `${kind}: ${work}`, measured, target })
    row(
      'rigging and tuning',
      `${seconds(performance.now() - before)} against ${seconds(baseline.ms)}`,
      "the baseline's run",
    )
    row('mean poke, cm²', `${own.mean_poke_cm2} against ${base.mean_poke_cm2}`, '1/20')
    row(
      'worst frame of Idle, Walk, Jog and Dance, cm²',
      `${Math.max(...everyday.map((clip) => clip.worst_poke_cm2))}`,
      '1',
    )
    row(
      'stretch_p99',
      `${own.stretch_p99} against ${base.stretch_p99}`,
      kind === 'strands' || kind === 'cape' ? '1.2' : '',
    )
  }
  if (!hasGodot) return rows
  const jog = clips
    .filter(({ name }) => name === 'Jog_Fwd_Loop')
    .flatMap((clip) =>
      Array.from({ length: 120 }, (_, frame) => samplePose(body.rig, clip, (frame / 60) % clip.seconds)),
    )
  const job = { bones: body.rig.names, garments: Object.keys(glbs).map((file) => `res://${file}`) }
  const { result } = await runInGodot({
    script: readFileSync(join(packageRoot, 'bench', 'swing.gd'), 'utf8'),
    files: {
      ...glbs,
      'body.glb': readFileSync(join(workspace, BODY)),
      'job.json': JSON.stringify(job),
      'poses.bin': packPoses(jog),
    },
  })
  const costs = Object.keys(GARMENTS).map((kind, index) => ({
    work: `${kind}: the add-on's swing for a frame, in WebAssembly`,
    measured: `${result[index].toFixed(2)} ms`,
    target: '0.3 ms',
  }))
  return [...rows, ...costs]
}

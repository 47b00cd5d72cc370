/** Swinging cloth on both bodies: in every frame of every clip beside the baseline's skinning, and in real Godot. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packPoses } from '../src/engine/adapters/godot/bed-poses'
import { addSwing } from '../src/engine/cloth/swing/add-swing'
import { frameTimes, samplePose } from '../src/engine/core/geometry/clip'
import { readBody } from '../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../src/engine/io/gltf/read-skinned'
import { findClips } from '../src/engine/measure/penetration/find-clips'
import { packageRoot } from '../src/engine/package-paths'
import { SWING_PRESETS } from '../src/shared/config/swing'
import type { PenetrationMetrics } from '../src/shared/reports'
import { hasGodot, runInGodot } from '../test/helpers/godot/run'
import { BODY, baselineOf, onlyGlb, PACK, type Row, SHARED, seconds, timeCli, writeConfig } from './harness'
import { measureLibrary } from './library'
import { EVERYDAY, motionInGodot, type Player } from './swing-motion'

const BODIES = { female: BODY, male: 'bodies/Superhero_Male_FullBody.glb' }
const GARMENTS = {
  strands: { md: { template: 'strip_skirt' } },
  cape: { source: join(SHARED, 'cases', 'garments', 'cape.obj'), align: { scale_z: 1 } },
  long_skirt: { md: { template: 'skirt', params: { length: 0.9, flare: 1.9 }, particle_mm: 22 } },
  dress: { md: { template: 'dress', particle_mm: 22 } },
}

export async function benchSwing(workspace: string): Promise<Row[]> {
  const rows: Row[] = []
  for (const [sex, file] of Object.entries(BODIES)) {
    const path = join(workspace, file)
    const body = await readBody(path)
    const clips = (await findClips(body, 'all', [join(workspace, PACK)])).found.map(({ clip }) => clip)
    for (const [kind, source] of Object.entries(GARMENTS)) {
      const name = `${sex}_${kind}`
      const own = await garmentRows(workspace, name, { ...source, body: file }, { body, path, clips })
      rows.push(
        ...own,
        ...(hasGodot ? await godotRows(name, onlyGlb(join(workspace, 'out', name)), { body, path, clips }) : []),
      )
    }
  }
  return rows
}

async function garmentRows(
  workspace: string,
  name: string,
  source: { body: string },
  { body, clips }: Player,
): Promise<Row[]> {
  const config = {
    engine: 'builtin',
    parts: { Cloth: { slot: 'Body', tris: 3000, swing: true } },
    expect: { penetration: { max_verts: 0, depth_mm: 1, anim_pack: [PACK] } },
    qc: { pin: ['anim_pack'] },
  }
  const path = writeConfig(workspace, name, { ...config, ...source, skin: { correctives: true } })
  timeCli(workspace, ['run', path, '--from', 'md' in source ? 'draft' : 'census', '--to', 'export'])
  const draped = { body: source.body, source: join('drapes', name, `${name}_v001.obj`), align: { scale_z: 0.001 } }
  writeConfig(workspace, `${name}_base`, { ...config, ...('md' in source ? draped : source) })
  const baseline = baselineOf(workspace, `${name}_base`)
  const [own, base] = [onlyGlb(join(workspace, 'out', name)), baseline.glb].map((glb) =>
    measureLibrary(workspace, glb, source.body),
  )
  const plain = await readSkinnedGarment(baseline.glb, body)
  const before = performance.now()
  const [{ newBones }] = addSwing(plain, body, {
    name,
    settings: { [plain.parts[0].name]: SWING_PRESETS.cotton },
    clips,
  }).pieces
  const rigging = performance.now() - before
  const everyday = ({ per_clip = [] }: PenetrationMetrics): number =>
    Math.max(...per_clip.filter(({ clip }) => EVERYDAY.includes(clip)).map((clip) => clip.worst_poke_cm2))
  return [
    ['new bones', `${newBones}`, '64'],
    ['rigging and tuning', `${seconds(rigging)} against ${seconds(baseline.ms)}`, "the baseline's run"],
    ['mean poke, cm²', `${own.mean_poke_cm2} against ${base.mean_poke_cm2}`, '1/20'],
    ['worst frame of Idle, Walk, Jog and Dance, cm²', `${everyday(own)}`, '1'],
    ['worst frame, cm²', `${own.worst_poke_cm2} against ${base.worst_poke_cm2}`, ''],
    ['stretch_p99', `${own.stretch_p99} against ${base.stretch_p99}`, /strands|cape/.test(name) ? '1.2' : ''],
  ].map(([work, measured, target]) => ({ work: `${name}: ${work}`, measured, target }))
}

async function godotRows(name: string, glb: string, player: Player): Promise<Row[]> {
  const { body, path, clips } = player
  const [[at60], [at30]] = [await motionInGodot(player, [glb], 60), await motionInGodot(player, [glb], 30)]
  const jog = clips
    .filter((clip) => clip.name === 'Jog_Fwd_Loop')
    .flatMap((clip) => frameTimes(clip, 9).map((time) => samplePose(body.rig, clip, time)))
  const { result } = await runInGodot({
    script: readFileSync(join(packageRoot, 'bench', 'swing.gd'), 'utf8'),
    files: {
      'garment.glb': readFileSync(glb),
      'body.glb': readFileSync(path),
      'job.json': JSON.stringify({ bones: body.rig.names, garments: ['res://garment.glb'] }),
      'poses.bin': packPoses(jog),
    },
  })
  return [
    ...Object.keys(at60).map((figure) => ({
      work: `${name} in Godot at 60 and at 30 frames a second: ${figure}`,
      measured: `${at60[figure]}; ${at30[figure]}`,
      target: '',
    })),
    {
      work: `${name}: a frame of swing in Godot's WebAssembly build`,
      measured: `${result[0].toFixed(2)} ms`,
      target: '0.3 ms',
    },
  ]
}

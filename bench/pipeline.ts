/** The whole CLI process beside the Blender baseline. */
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { userCachePath } from '../src/engine/io/files/user-data'
import {
  BODY,
  baselineOf,
  CONFIGS,
  DRAPED,
  median,
  medianCli,
  onlyGlb,
  PACK,
  type Row,
  seconds,
  timeCli,
  writeConfig,
} from './harness'

/** What the baseline does: 24 clip frames, with no pictures, synthetic poses or repair. */
const BASELINE_WORK = {
  skin: { repair: false },
  qc: { deep: { expect: { penetration: { pose_source: 'clips', max_render_frames: 0 } } } },
}
const DEEP = ['--qc', 'deep', '--no-gate-stop']

export async function benchPipeline(workspace: string): Promise<Row[]> {
  const beside = (work: string, name: string, config: string, target: string): Row => {
    const baseline = baselineOf(workspace, name, 3)
    const { ms, peakMb } = medianCli(workspace, ['run', config, ...DEEP, '--force'], 7)
    const measured = `${seconds(ms)} against ${seconds(baseline.ms)}: ${(baseline.ms / ms).toFixed(1)}x, ${Math.round(peakMb)} MB`
    return { work: `${work}: ${name}`, measured, target }
  }
  const plain = (name: string): string =>
    writeConfig(workspace, `plain_${name}`, { extends: `${name}.json`, ...BASELINE_WORK })
  return [
    ...[drapeSleevedDress(workspace), ...CONFIGS].map((name) =>
      beside("The baseline's work", name, plain(name), '10x, 500 MB'),
    ),
    ...DRAPED.map((name) => beside('Deep QC with all defaults', name, `configs/${name}.json`, '3x')),
    ...['skirt', 'pleated_skirt'].map((name) => ({
      work: `Rerun with nothing changed: ${name}`,
      measured: seconds(medianCli(workspace, ['run', plain(name), ...DEEP]).ms),
      target: '0.3 s',
    })),
    firstRun(workspace, plain('dress')),
    repairCost(workspace, ['Idle', 'Walk', 'Dance']),
    repairCost(workspace, ['Idle', 'Walk', 'Dance', 'Jog']),
    sweepRate(workspace),
    growth(workspace),
  ]
}

/** Drapes the dress template with long sleeves, and gives the name of a config that has the drape as its source. */
function drapeSleevedDress(workspace: string): string {
  const md = { template: 'dress', params: { sleeve: 0.45 }, particle_mm: 13 }
  const pattern = writeConfig(workspace, 'sleeves', { body: BODY, md, parts: { Dress: { slot: 'Body' } } })
  timeCli(workspace, ['run', pattern, '--to', 'publish'])
  const { export: _output, ...dress } = JSON.parse(readFileSync(join(workspace, 'configs', 'dress.json'), 'utf8'))
  writeConfig(workspace, 'sleeved_dress', { ...dress, source: 'drapes/sleeves/sleeves_v001.obj' })
  return 'sleeved_dress'
}

function firstRun(workspace: string, config: string): Row {
  const times = [1, 2, 3].map(() => {
    rmSync(userCachePath('compiled'), { recursive: true, force: true })
    return timeCli(workspace, ['run', config, ...DEEP, '--force']).ms
  })
  return {
    work: "The baseline's work on the dress, with an empty compile cache",
    measured: seconds(median(times)),
    target: '',
  }
}

function repairCost(workspace: string, clips: string[]): Row {
  const toSkin = (config: string): number =>
    medianCli(workspace, ['run', config, '--force', '--to', 'skin', '--qc', 'light'], 3).ms
  const variant = (repair: boolean): string =>
    writeConfig(workspace, `repair_${repair}`, {
      extends: 'dress.json',
      skin: { repair, anim_pack: [PACK], repair_clips: clips },
      expect: { penetration: null },
    })
  const added = toSkin(variant(true)) - toSkin(variant(false))
  return {
    work: `Repair of the dress, 4,000 triangles, for ${clips.join(', ')}`,
    measured: `${seconds(added)} more`,
    target: '1.5 s',
  }
}

function sweepRate(workspace: string): Row {
  const glb = onlyGlb(join(workspace, 'out', 'dress'))
  const check = (frames: string): { ms: number; frames: number } => {
    const args = [
      'check',
      glb,
      '--body',
      BODY,
      '--anim',
      PACK,
      '--clips',
      'Idle,Walk,Dance',
      '--frames',
      frames,
      '--json',
    ]
    const { ms, stdout } = medianCli(workspace, args, 3)
    return { ms, frames: JSON.parse(stdout).metrics.per_frame.length }
  }
  const [all, one] = [check('all'), check('1')]
  const rate = (frames: number, ms: number): number => Math.round((frames / ms) * 1000)
  return {
    work: 'G5 at every frame, 4,000 triangles',
    measured: `${rate(all.frames - one.frames, all.ms - one.ms)} frames a second; ${rate(all.frames, all.ms)} with start-up`,
    target: '300 frames a second',
  }
}

function growth(workspace: string): Row {
  const [small, large] = [300_000, 3_000_000].map((triangles) => {
    const source = join(workspace, `fluted_${triangles}.obj`)
    writeFileSync(source, flutedSkirt(triangles))
    const config = JSON.parse(readFileSync(join(workspace, 'configs', 'skirt.json'), 'utf8'))
    const { export: _output, ...rest } = config
    const path = writeConfig(workspace, `fluted_${triangles}`, {
      ...rest,
      source,
      skin: BASELINE_WORK.skin,
      qc: { ...config.qc, ...BASELINE_WORK.qc },
    })
    return timeCli(workspace, ['run', path, ...DEEP, '--force'])
  })
  return {
    work: '3 million source triangles against 300,000',
    measured: `${seconds(large.ms)} against ${seconds(small.ms)}: ${(large.ms / small.ms).toFixed(1)}x the time, ${Math.round(large.peakMb)} MB`,
    target: '12x the time, 3 GB',
  }
}

/** A flared, fluted skirt as OBJ text, in millimetres with Y up. */
function flutedSkirt(triangles: number): string {
  const rings = Math.round(Math.sqrt(triangles / 4))
  const segments = rings * 2
  const vertices: string[] = []
  const faces: string[] = []
  for (let ring = 0; ring <= rings; ring++) {
    const down = ring / rings
    for (let segment = 0; segment < segments; segment++) {
      const angle = (segment / segments) * 2 * Math.PI
      const flare = 150 * Math.sqrt(down) + 12 * down * Math.sin(angle * 14)
      const point = [(135 + flare) * Math.cos(angle), 1100 - 500 * down, (105 + flare) * Math.sin(angle) - 15]
      vertices.push(`v ${point.map((value) => value.toFixed(3)).join(' ')}`)
      if (ring === 0) continue
      const [here, next] = [segment, (segment + 1) % segments].map((column) => ring * segments + column + 1)
      faces.push(`f ${here - segments} ${next - segments} ${next} ${here}`)
    }
  }
  return `${vertices.join('\n')}\n${faces.join('\n')}\n`
}

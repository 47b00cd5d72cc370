/** Writes `md_script.py`: our fixed code, then one string of JSON that describes the garment. */
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { DEFAULT_PARTICLE_MM } from '../../../shared/config/md'
import { InputError } from '../../../shared/errors'
import type { MdStage } from '../../../shared/md-bridge'
import type { Body } from '../../../shared/model'
import { type Pattern, signedArea } from '../../../shared/pattern'
import { hashBytes } from '../../io/files/hash'
import { writeObj } from '../../io/obj/write-obj'
import { requireReadable } from '../../io/trust/reach'
import { bodyHeight } from '../../project/work/find-snapshot'
import type { StepContext } from '../../project/work/step-context'
import { SCRIPT_FILE } from './bridge'
import { toMdPattern } from './md-pattern'
import { pythonProgram } from './python-source'

/** The folder for Marvelous Designer's output, within the work folder. */
export const MD_FOLDER = 'md'
const BODY_FILE = `${MD_FOLDER}/body.obj`

/** The height of the neck, as a share of the body's. */
const NECK_SHARE = 0.85
const SIMULATION_STEPS = 600
/**
 * These time estimates allow for a slow processor, since a limit that is too short turns finished work into an error.
 */
const STAGE_SECONDS = 120
const SECONDS_PER_PARTICLE_STEP = 1e-4

export type EmitContext = Pick<StepContext, 'config' | 'configPath' | 'workDir' | 'body' | 'write' | 'dependOn'>

export interface EmittedScript {
  timeoutS: number
  /** The script writes this id into its result, so that an earlier run's result is not mistaken for it. */
  runId: string
}

export async function emitScript(
  context: EmitContext,
  stages: readonly MdStage[],
  pattern: Pattern,
): Promise<EmittedScript> {
  const { md = {} } = context.config
  for (const key of ['avatar_fbx', 'zfab', 'texture'] as const) {
    const path = md[key]
    if (!path) continue
    context.dependOn(path)
    const problem = { message: `${path} does not exist.`, fix: 'Check the path.' }
    if (!existsSync(path)) throw new InputError({ file: context.configPath, place: `md.${key}`, ...problem })
  }
  requireReadable(context.configPath, md.texture)
  const body = await context.body()
  if (!md.avatar_fbx && stages.includes('draft')) await context.write(BODY_FILE, avatarObj(body))
  const particleMm = md.particle_mm ?? DEFAULT_PARTICLE_MM
  const [sewn, heightMm] = [toMdPattern(pattern), bodyHeight(body) * 1000]
  const garment = {
    ...sewn,
    // A hood starts above the head, and may fall back onto the shoulders.
    top: Math.min(sewn.top, NECK_SHARE * heightMm),
    avatar: md.avatar_fbx ?? join(context.workDir, BODY_FILE),
    avatar_height: heightMm,
    zfab: md.zfab,
    texture: md.texture,
    color: md.fabric_color?.match(/\w\w/g)?.map((pair) => Number.parseInt(pair, 16) / 255),
    particle_distance: particleMm,
  }
  const runId = randomUUID()
  const job = {
    ...garment,
    stages,
    run_id: runId,
    pattern_hash: hashBytes(JSON.stringify(garment)),
    folder: join(context.workDir, MD_FOLDER),
    steps: SIMULATION_STEPS,
    wants_presim: Boolean(md.presim_snapshot),
  }
  const timeoutS = timeoutHint(stages, pattern, particleMm)
  const program = pythonProgram('drape_script.py', 'run', [JSON.stringify(job)])
  await context.write(SCRIPT_FILE, `# Stages: ${stages.join(', ')}. Timeout hint: ${timeoutS} s.\n${program}`)
  return { timeoutS, runId }
}

function timeoutHint(stages: readonly MdStage[], { panels }: Pattern, particleMm: number): number {
  const particles = panels.reduce((area, panel) => area + Math.abs(signedArea(panel)), 0) / (particleMm / 1000) ** 2
  const simulation = stages.includes('drape') ? particles * SIMULATION_STEPS * SECONDS_PER_PARTICLE_STEP : 0
  return Math.ceil(stages.length * STAGE_SECONDS + panels.length + simulation)
}

function avatarObj({ mesh, materials }: Body): string {
  const positions = mesh.positions.map((metres) => metres * 1000)
  const faceGroups = new Uint32Array(mesh.indices.length / 3)
  return writeObj({ ...mesh, positions, materials, groups: ['Avatar'], faceGroups }).obj
}

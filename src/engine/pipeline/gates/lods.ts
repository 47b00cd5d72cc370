/**
 * Checks the levels of detail, read back from their GLBs, in the poses of G5. They are seen from afar, so only the area
 * of poke counts.
 */

import { join } from 'node:path'
import { counted } from '../../../shared/counted'
import { InputError } from '../../../shared/errors'
import { frameName } from '../../../shared/plain-names'
import { frameMetricsOf } from '../../../shared/qc-figures'
import type { GateFailure, GateReport, LodMetrics } from '../../../shared/reports'
import { withoutProxies } from '../../core/without-proxies'
import { checkPenetration } from '../../measure/penetration/penetration-report'
import { exportFileNames } from '../../project/config/file-names'
import type { Gate, StepContext } from '../../project/work/step-context'
import { innerGarments } from '../steps/inner-garments'
import { readSlots } from '../steps/read-slots'

/** A level with half the triangles is shown at half the size on screen, by area, so its allowance doubles. */
const ALLOWANCE_CM2 = 2
const MOST_PICTURES_A_LEVEL = 2

export const check: Gate<LodMetrics> = async (context) => {
  const { lods = [] } = context.config.export ?? {}
  const levels: GateReport<LodMetrics['levels'][number]>[] = []
  for (const [index, share] of lods.entries()) levels.push(await checkLevel(context, index + 1, share))
  return {
    gate: 'lods',
    pass: levels.every(({ pass }) => pass),
    checked_at_stage: 'export',
    metrics: { levels: levels.map(({ metrics }) => metrics) },
    failures: levels.flatMap(({ failures }) => failures),
    artifacts: levels.flatMap(({ artifacts }) => artifacts),
  }
}

async function checkLevel(
  context: StepContext,
  level: number,
  share: number,
): Promise<GateReport<LodMetrics['levels'][number]>> {
  const { config, workDir, signal, progress, dependOn } = context
  const penetration = withoutProxies(config.expect.penetration)
  if (!penetration) throw new InputError({ message: 'The levels cannot be checked without expect.penetration.' })
  const own = [config.expect.lods?.max_poke_cm2 ?? []].flat()
  const limit =
    own[Math.min(level, own.length) - 1] ?? Math.round((penetration.max_poke_cm2 ?? 1) + ALLOWANCE_CM2 / share)
  const body = await context.body()
  const names = Object.values(exportFileNames(config)).map((name) => name.replace(/\.glb$/, `_lod${level}.glb`))
  const garment = await readSlots(
    names.map((name) => join(workDir, 'export', name)),
    body,
  )
  const pictureOf = (path: string): string => path.replace('g5_', `lods_${level}_`)
  const report = await checkPenetration({
    ...{ gate: 'g5', garment, body, signal, progress, dependOn },
    inner: await innerGarments(context),
    name: 'it',
    limits: {
      ...penetration,
      ...{ max_poke_cm2: limit, max_verts: Number.MAX_SAFE_INTEGER, max_verts_rest: undefined, gape: {} },
      clip_limits: Object.fromEntries(
        Object.entries(penetration.clip_limits).map(([clips, { max_poke_cm2 = 0 }]) => [
          clips,
          { max_poke_cm2: limit + max_poke_cm2 },
        ]),
      ),
      max_render_frames: Math.min(penetration.max_render_frames, MOST_PICTURES_A_LEVEL),
    },
    write: (path, data) => context.write(pictureOf(path), data),
  })
  const frames = frameMetricsOf(report)
  const pokeIn = ({ frame = '' }: GateFailure): number => frames.get(frame)?.poke_cm2 ?? 0
  const ofLevel = ({ picture }: GateFailure, rule: GateFailure['rule'], detail: string): GateFailure => ({
    ...{ part: `lod${level}`, rule, detail },
    picture: picture && pictureOf(picture),
  })
  const ofSkin = report.failures.filter(({ rule }) => rule !== 'layers')
  const failures = ofSkin
    .toSorted((a, b) => pokeIn(b) - pokeIn(a))
    .slice(0, 1)
    .map((worst) => {
      const more = new Set(ofSkin.map(({ frame }) => frame)).size - 1
      const where = `${frameName(worst.frame ?? 'rest')}${more > 0 ? ` and ${counted(more, 'other pose')}` : ''}`
      return ofLevel(worst, 'max_poke_cm2', `${worst.part} has ${worst.detail}, in ${where}`)
    })
  for (const failure of report.failures.filter(({ rule }) => rule === 'layers')) {
    const detail = `${failure.part} in ${frameName(failure.frame ?? 'rest')}: ${failure.detail}`
    failures.push(ofLevel(failure, 'layers', detail))
  }
  const worst_poke_cm2 = Math.max(...[...frames.values()].map(({ poke_cm2 }) => poke_cm2))
  const metrics = { share, worst_poke_cm2, mean_poke_cm2: report.metrics.mean_poke_cm2, max_poke_cm2: limit }
  return { ...report, metrics, failures, artifacts: report.artifacts.map(pictureOf) }
}

import type { BudgetMetrics, GateFailure } from '../../../shared/reports'
import { silhouetteIou } from '../../core/render/silhouette'
import type { Gate } from '../../project/work/step-context'

/** Checks each reduced part against its triangle budget, and against the silhouette that it had before. */
export const check: Gate<BudgetMetrics> = async (context) => {
  const [before, after] = await Promise.all([context.checkpoint('fit'), context.checkpoint('reduce')])
  const metrics: BudgetMetrics = { parts: {} }
  const failures: GateFailure[] = []
  after.parts.forEach(({ name, mesh }, index) => {
    const dense = before.parts[index].mesh
    const { tris: maxTris, min_iou: minIou } = context.config.expect.budget?.[name] ?? {}
    const tris = mesh.indices.length / 3
    const iou = Number(silhouetteIou(dense, mesh).toFixed(4))
    metrics.parts[name] = { source_tris: dense.indices.length / 3, tris, max_tris: maxTris, iou, min_iou: minIou }
    context.log('info', `${name}: ${tris} triangles, silhouette overlap ${iou}.`)
    if (maxTris !== undefined && tris > maxTris) {
      failures.push({ part: name, rule: 'tris', detail: `${tris} triangles (limit ${maxTris})` })
    }
    if (minIou !== undefined && iou < minIou) {
      failures.push({ part: name, rule: 'min_iou', detail: `silhouette overlap ${iou} (at least ${minIou} needed)` })
    }
  })
  return { gate: 'budget', pass: failures.length === 0, checked_at_stage: 'reduce', metrics, failures, artifacts: [] }
}

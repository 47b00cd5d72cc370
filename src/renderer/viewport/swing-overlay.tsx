import { vec3 } from 'gl-matrix'
import type { ReactNode } from 'react'
import type { ViewSegment, ViewSwing } from '../../shared/api/viewport'
import type { Vec3 } from '../../shared/model'
import type { Projection } from './scene-view'

interface SwingOverlayProps {
  swing: ViewSwing
  /** Of the pose on show. Without them, the rest pose. */
  matrices?: Float32Array
  project: Projection
}

/** The chains and the capsules that stop them, drawn over the picture so that no cloth hides them. */
export function SwingOverlay({ swing, matrices, project }: SwingOverlayProps): ReactNode {
  const posed = (node: number, point: Vec3): Vec3 =>
    matrices && node * 16 < matrices.length
      ? (vec3.transformMat4([0, 0, 0], point, matrices.subarray(node * 16, node * 16 + 16)) as Vec3)
      : point
  const endsOf = ({ node, head, tail }: ViewSegment): Record<'x1' | 'y1' | 'x2' | 'y2', number> => {
    const [[x1, y1], [x2, y2]] = [head, tail].map((point) => project(posed(node, point)))
    return { x1, y1, x2, y2 }
  }
  /** On screen, three steps at right angles have squared lengths that sum to twice that of one step across the view. */
  const pixelsOf = (at: Vec3, metres: number): number => {
    const [left, top] = project(at)
    const steps = at.map((value, axis) => project(at.with(axis, value + metres) as Vec3))
    return Math.hypot(...steps.flatMap(([x, y]) => [x - left, y - top])) / Math.SQRT2
  }
  return (
    <svg className="swing-overlay" role="img" aria-label="Chains and colliders">
      <g className="colliders">
        {swing.capsules.map((capsule) => (
          <line
            key={capsule.node}
            {...endsOf(capsule)}
            strokeWidth={2 * pixelsOf(posed(capsule.node, capsule.head), capsule.radius)}
          />
        ))}
      </g>
      <g className="chains">
        {swing.bones.map((bone) => {
          const ends = endsOf(bone)
          return (
            <g key={bone.node}>
              <line {...ends} />
              <circle cx={ends.x2} cy={ends.y2} r={2.5} />
            </g>
          )
        })}
      </g>
    </svg>
  )
}

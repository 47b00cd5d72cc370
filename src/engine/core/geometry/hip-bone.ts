/** Helper bones at the hips, which let a thigh lift the cloth that lies on it, but never pull that cloth after it. */
import { mat4, vec3 } from 'gl-matrix'
import type { SwingHipBone } from '../../../shared/swing'

const relative = new Float64Array(16)
const pivot = new Float64Array(3)

/** The bone's matrix, given those of the pelvis and its thigh. All are from the rest pose to this one. */
export function hipBoneMatrix(out: mat4, { at, side }: SwingHipBone, hips: mat4, thigh: mat4): mat4 {
  mat4.multiply(relative, mat4.invert(relative, hips) as mat4, thigh)
  const backward = Math.atan2(-relative[9], relative[10])
  vec3.transformMat4(pivot, at, relative)
  mat4.rotateX(out, mat4.translate(out, hips, pivot), side * Math.max(0, -side * backward))
  return mat4.multiply(out, mat4.translate(out, out, vec3.negate(pivot, pivot)), relative)
}

import { type Garment, INFLUENCES, type Part, type Rig, type Vec3 } from '../../shared/model'
import { fitGarment } from '../fitting/fit-garment'
import { gather } from '../geometry/cloth'
import { joinMeshes } from '../geometry/join'
import { findLimbs } from '../geometry/limbs'
import { worldMatrices } from '../geometry/rig'
import { jointPosition } from '../geometry/turn-bones'
import type { Stage } from '../pipeline/step'
import { simplifyCloth } from '../reducing/simplify-cloth'

export const run: Stage<Garment> = async (context) => {
  const [body, garment] = await Promise.all([context.body(), context.checkpoint('fit')])
  const { config } = context
  const joints = bendingJoints(body.rig)
  const seams = seamsBetweenParts(garment.parts)
  const parts: Part[] = []
  for (const [index, part] of garment.parts.entries()) {
    const triangles = config.parts[part.name].tris ?? config.expect.budget?.[part.name]?.tris ?? Infinity
    const before = part.mesh.indices.length / 3
    if (before <= triangles) {
      parts.push(part)
      continue
    }
    const { cloth, vertices, facesAcrossSeams } = await simplifyCloth(part.mesh, {
      triangles,
      joints,
      isLocked: seams?.[index],
    })
    const after = cloth.indices.length / 3
    const across = facesAcrossSeams > 0 ? `; ${facesAcrossSeams} cross a UV seam` : ''
    context.log('info', `${part.name}: ${before} triangles reduced to ${after}${across}.`)
    if (after > triangles)
      context.log('warn', `${part.name} cannot go below ${after} triangles; ${triangles} were asked for.`)
    const skin = part.skin && {
      joints: gather(part.skin.joints, INFLUENCES, vertices),
      weights: gather(part.skin.weights, INFLUENCES, vertices),
    }
    parts.push({ ...part, mesh: cloth, ...(skin && { skin }) })
  }
  if (parts.every((part, index) => part === garment.parts[index])) return garment
  // Larger faces cut corners, and the body is in those corners.
  return fitGarment({ ...garment, parts }, body, config.parts)
}

function bendingJoints(rig: Rig): Vec3[] {
  const { l, r } = findLimbs(rig)
  const world = worldMatrices(rig)
  return [l, r]
    .flatMap((limb) => [limb.upperArm, limb.forearm, limb.thigh, limb.shin])
    .flatMap((node) => (node === undefined ? [] : [jointPosition(world, node)]))
}

/** For each part, the vertices that another part shares. Parts are reduced apart, so these stay or the seam would open. */
function seamsBetweenParts(parts: Part[]): Uint8Array[] | undefined {
  if (parts.length < 2) return undefined
  const { vertices, partOfVertex } = joinMeshes(parts.map((part) => part.mesh))
  const isShared = new Uint8Array(partOfVertex.length)
  vertices.forEach((own, part) => {
    for (const vertex of own) if (partOfVertex[vertex] !== part) isShared[vertex] = 1
  })
  return vertices.map((own) => gather(isShared, 1, own))
}

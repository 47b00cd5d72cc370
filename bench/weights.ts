/** Weight transfer alone, on frozen positions, against the artist's own skinning. */
import { join } from 'node:path'
import { skinGarment } from '../src/engine/cloth/repair/skin-garment'
import { partRules } from '../src/engine/cloth/skin/part-rules'
import { matchToSkin } from '../src/engine/cloth/skin/skin-match'
import { frameTimes, samplePose } from '../src/engine/core/geometry/clip'
import { Deformer } from '../src/engine/core/geometry/deformer'
import { displacement } from '../src/engine/core/geometry/mesh'
import { readBody } from '../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../src/engine/io/gltf/read-skinned'
import { findClips } from '../src/engine/measure/penetration/find-clips'
import { partSchema } from '../src/shared/config/parts'
import type { Part } from '../src/shared/model'
import { BODY, PACK, type Row } from './harness'

export async function benchWeights(workspace: string): Promise<Row[]> {
  const body = await readBody(join(workspace, BODY))
  const { found } = await findClips(body, ['Idle', 'Walk', 'Dance'], [join(workspace, PACK)])
  const poses = found.flatMap(({ clip }) =>
    frameTimes(clip, 'all').map((at) => new Deformer(body.rig, samplePose(body.rig, clip, at))),
  )
  const rows: Row[] = []
  for (const outfit of ['Female_Peasant', 'Female_Ranger']) {
    const artists = await readSkinnedGarment(join(workspace, 'outfits', `${outfit}.glb`), body)
    const meanErrorMm = (parts: Part[]): string => {
      let [sum, count] = [0, 0]
      for (const [index, { mesh, skin }] of parts.entries()) {
        for (const deformer of poses) {
          const posed = deformer.part({ mesh, skin })
          sum += displacement(deformer.part(artists.parts[index]), posed).mean * posed.length
          count += posed.length
        }
      }
      return `${((sum / count) * 1000).toFixed(2)} mm`
    }
    const rules = artists.parts.map(({ name }) => [name, partRules(name, partSchema.parse({}), body.rig)])
    const ours = (await skinGarment(artists, body, Object.fromEntries(rules))).garment.parts
    const closest = artists.parts.map((part) => ({ ...part, skin: matchToSkin(part.mesh, body).weights.limit() }))
    rows.push({
      work: `${outfit}: distance from the artist's skinning`,
      measured: `${meanErrorMm(ours)}; closest point ${meanErrorMm(closest)}`,
      target: 'under closest point',
    })
  }
  return rows
}

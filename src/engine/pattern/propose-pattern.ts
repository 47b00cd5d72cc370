import { titleOf } from '../../shared/config/file-name'
import type { TemplateName } from '../../shared/config/md'
import { choosePacks } from '../config/choose-packs'
import { genderOf } from '../config/propose'
import { portablePath } from '../files/portable-path'
import { jsonText } from '../files/stored'
import { loadBody } from '../pipeline/body-cache'
import { measuresOf } from './measure'

export interface PatternRequest {
  name: string
  template: TemplateName
  bodyPath: string
  workspace: string
}

const PARTS: Record<TemplateName, { slot: string; tris: number }> = {
  skirt: { slot: 'Legs', tris: 2200 },
  strip_skirt: { slot: 'Legs', tris: 3000 },
  bodice: { slot: 'Body', tris: 1500 },
  tshirt: { slot: 'Body', tris: 3000 },
  dress: { slot: 'Body', tris: 4000 },
  trousers: { slot: 'Legs', tris: 3000 },
}

/** The text of a first config for a template. A body that cannot be measured is refused. */
export async function proposePattern({ name, template, bodyPath, workspace }: PatternRequest): Promise<string> {
  const { body } = await loadBody(bodyPath)
  measuresOf(body, bodyPath)
  const packs = (await choosePacks(workspace, body, undefined)).packs.map((path) => portablePath(workspace, path))
  return jsonText({
    name,
    engine: 'builtin',
    body: portablePath(workspace, bodyPath),
    md: { template },
    parts: { [titleOf(name)]: PARTS[template] },
    export: { set: titleOf(name), gender: genderOf(bodyPath) ?? 'Female', out_dir: `out/${name}` },
    expect: {
      penetration: { max_verts: 0, depth_mm: 1, count: 'visible', ...(packs.length > 0 && { anim_pack: packs }) },
    },
    ...(packs.length > 0 && { qc: { pin: ['anim_pack'] } }),
  })
}

import type { PatternStart } from '../../../shared/api/pattern'
import { WHOLE_LIBRARY } from '../../../shared/clip-coverage'
import { titleOf } from '../../../shared/config/file-name'
import type { TemplateName } from '../../../shared/config/md'
import type { Pattern } from '../../../shared/pattern'
import { loadBody } from '../../adapters/sources/body-cache'
import { measuresOf } from '../../cloth/pattern/measure'
import { portablePath } from '../../io/files/portable-path'
import { jsonText } from '../../io/files/stored'
import { loadSpecification } from '../../pipeline/steps/load-pattern'
import { choosePacks } from './choose-packs'
import { genderOf } from './propose'

export interface PatternRequest {
  name: string
  start: PatternStart
  bodyPath: string
  workspace: string
}

const PARTS: Record<TemplateName, { slot: string; tris: number; swing?: true }> = {
  skirt: { slot: 'Legs', tris: 2200 },
  strip_skirt: { slot: 'Legs', tris: 3000, swing: true },
  bodice: { slot: 'Body', tris: 1500 },
  tshirt: { slot: 'Body', tris: 3000 },
  dress: { slot: 'Body', tris: 4000 },
  trousers: { slot: 'Legs', tris: 3000 },
  cape: { slot: 'Body', tris: 2500, swing: true },
}

/** The text of a first config for a pattern. A body that cannot be measured, or a file that cannot be read, is refused. */
export async function proposePattern({ name, start, bodyPath, workspace }: PatternRequest): Promise<string> {
  const { body } = await loadBody(bodyPath)
  const measures = measuresOf(body, bodyPath)
  const kind = 'template' in start ? start.template : nearestTemplate(loadSpecification(start.pattern, measures))
  const { packs: chosen, isPinned } = await choosePacks(workspace, body, undefined)
  const packs = chosen.map((path) => portablePath(workspace, path))
  return jsonText({
    name,
    engine: 'builtin',
    body: portablePath(workspace, bodyPath),
    md: 'template' in start ? start : { pattern: portablePath(workspace, start.pattern) },
    parts: { [titleOf(name)]: PARTS[kind] },
    export: { set: titleOf(name), gender: genderOf(bodyPath) ?? 'Female', out_dir: `out/${name}` },
    skin: { correctives: true },
    expect: {
      penetration: { max_verts: 0, depth_mm: 1, count: 'visible', ...(isPinned && { anim_pack: packs }) },
    },
    qc: { ...(isPinned && { pin: ['anim_pack'] }), deep: WHOLE_LIBRARY },
  })
}

/** The template that covers the same parts of the body, whose slot and triangles suit the pattern too. */
function nearestTemplate({ panels }: Pattern): TemplateName {
  const covers = (...parts: string[]): boolean =>
    panels.some(({ placement }) => parts.some((part) => placement.on.startsWith(part)))
  if (covers('torso')) return covers('hips', 'leg') ? 'dress' : 'tshirt'
  return covers('leg') ? 'trousers' : 'skirt'
}

import { skinGarment } from '../../src/engine/cloth/repair/skin-garment'
import { partRules } from '../../src/engine/cloth/skin/part-rules'
import { contactFigures, FrameMeter } from '../../src/engine/measure/penetration/frame-meter'
import { checkPenetration } from '../../src/engine/measure/penetration/penetration-report'
import { PosedScene } from '../../src/engine/measure/penetration/posed-scene'
import { partSchema } from '../../src/shared/config/parts'
import { penetrationSchema } from '../../src/shared/config/penetration'

/** Skins every part with the same raw part config. */
export async function skinned(garment, body, partConfig = {}, repair = undefined) {
  const rules = garment.parts.map(({ name }) => [name, partRules(name, partSchema.parse(partConfig), body.rig)])
  return (await skinGarment(garment, body, Object.fromEntries(rules), repair)).garment
}

/** A vertex's weights by bone name. */
export function weightsAt({ skin }, rig, vertex) {
  const slots = [0, 1, 2, 3].map((slot) => vertex * 4 + slot).filter((slot) => skin.weights[slot] > 0)
  return Object.fromEntries(slots.map((slot) => [rig.names[skin.joints[slot]], skin.weights[slot]]))
}

export function figuresIn(pose, garment, body) {
  const scene = new PosedScene(body, garment.parts)
  scene.setPose(pose)
  return contactFigures(new FrameMeter(scene, 1).measure().total, body.rig.names)
}

export const checked = (garment, body, limits = {}, more = {}) =>
  checkPenetration({ gate: 'g5', garment, body, limits: penetrationSchema.parse(limits), ...more })

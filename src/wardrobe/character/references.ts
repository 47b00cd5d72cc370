import { boundsOf } from '../../engine/core/geometry/mesh'
import { wholeBody } from '../../engine/core/geometry/whole-body'
import type { Drawing } from '../../engine/core/render/draw'
import type { Camera } from '../../engine/core/render/scene'
import type { Body, Vec3 } from '../../shared/model'
import {
  type CharacterSource,
  type PrimaryRole,
  type ReferenceFindings,
  ROLE_OF_VIEW,
  VIEWS,
} from '../../shared/wardrobe/records'
import { pngOf } from '../pictures'
import type { Offer } from '../references'
import { poseOf } from './poses'
import { cameraOf, drawShaded, EYES, posedBody, VIEW_SIZE } from './studio'

const PORTRAIT_SIZE = { width: 384, height: 384 }
/** The share of a standing figure's height that a portrait shows. */
const PORTRAIT_SHARE = 0.2
/** The second portrait's eye: near enough to the front for the two faces to be compared. */
const TURNED: Vec3 = [0.26, -0.97, 0]

/** Every view of the bare body in its pose, and two portraits. They are one body by construction. */
export async function drawReferences(body: Body, character: CharacterSource): Promise<Offer[]> {
  const posed = posedBody(body, await poseOf(body, character))
  const offers: Offer[] = []
  for (const view of VIEWS)
    offers.push(await offerOf(ROLE_OF_VIEW[view], view, await drawShaded([posed], cameraOf(posed, view), VIEW_SIZE)))
  const whole = wholeBody(body)
  const { min, max } = boundsOf(whole.mesh.positions)
  const height = (max[2] - min[2]) * PORTRAIT_SHARE
  for (const [role, from] of [
    ['face_primary_1', EYES.front],
    ['face_primary_2', TURNED],
  ] as const) {
    const camera: Camera = {
      target: [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, max[2] - 0.4 * height],
      from,
      height,
    }
    offers.push(await offerOf(role, 'portrait', await drawShaded([whole], camera, PORTRAIT_SIZE)))
  }
  return offers
}

async function offerOf(role: PrimaryRole, view: ReferenceFindings['view'], drawing: Drawing): Promise<Offer> {
  const showsFace = view !== 'back'
  const findings: ReferenceFindings = {
    view,
    same_person_verified: true,
    full_body_verified: view !== 'portrait',
    face_visible: showsFace,
    eyewear_detected: false,
    eyes_visible: showsFace,
    eyebrows_visible: showsFace,
    nose_bridge_visible: showsFace,
    temples_visible: showsFace,
    hairline_visible: showsFace,
    obstruction_notes: [],
    quality_reasons: [],
    skin_color: view === 'portrait' ? meanColor(drawing) : null,
    hair_color: null,
  }
  return { role, findings, png: await pngOf(drawing) }
}

function meanColor({ data, objectIds }: Drawing): string | null {
  const pixels = [...objectIds.keys()].filter((pixel) => objectIds[pixel] >= 0)
  const mean = (channel: number): number =>
    pixels.reduce((sum, pixel) => sum + data[pixel * 4 + channel], 0) / pixels.length
  return pixels.length > 0 ? `#${Buffer.from([0, 1, 2].map(mean)).toString('hex')}` : null
}

import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { merge } from '../../src/shared/config/json'
import { fixtureClip } from './fixture'
import { fixtureWorkspace } from './fixture-files'

/** The change to the config with which both thighs come through the skirt. */
export const STIFF = { parts: { Skirt: { weights: 'rigid:Hips' } } }

/** A skirt that passes both QC modes quickly, in a stride that a stiff one fails. */
export async function stridingSkirt() {
  const limits = { max_verts: 1000, max_poke_cm2: 150 }
  const files = await fixtureWorkspace({
    clips: [fixtureClip('Idle_Loop', 5), fixtureClip('Walk_Loop', 35), fixtureClip('Dance_Loop', 5)],
    config: {
      skin: { repair: false },
      expect: { penetration: { ...limits, anim_pack: ['anim/UAL1.glb'], pose_source: 'clips', max_render_frames: 0 } },
      qc: { pin: ['pose_source', 'max_render_frames'], light: { expect: { penetration: { frames_per_clip: 4 } } } },
    },
  })
  const original = JSON.parse(readFileSync(files.configPath, 'utf8'))
  return {
    ...files,
    /** Writes the original config with this change. */
    configure: (change) => writeFileSync(files.configPath, JSON.stringify(merge(original, change))),
    loseTexture: () =>
      writeFileSync(join(files.workspace, 'garments', 'skirt.mtl'), 'newmtl Fabric\nmap_Kd lost.png\n'),
  }
}

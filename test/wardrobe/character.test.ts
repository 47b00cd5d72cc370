import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { buildSkin } from '../../src/engine/core/mannequin/rigging'
import { runGarment } from '../../src/engine/pipeline/runner/run'
import { findClashes } from '../../src/wardrobe/character/clashes'
import { regenerate, tryOn } from '../../src/wardrobe/loop/try-on'
import { updateProfile } from '../../src/wardrobe/profiles'
import { realServices } from '../../src/wardrobe/session'
import { Store } from '../../src/wardrobe/store/store'
import { addGarment } from '../../src/wardrobe/workspace/from-garment'
import { fixtureBody, fixtureClip, fixtureGarment, fixturePose, tube } from '../helpers/fixture'
import { fixtureWorkspace, writePackFile } from '../helpers/fixture-files'
import { refusedWith } from '../helpers/wardrobe'

async function withSkirt() {
  const { workspace, configPath, packPath } = await fixtureWorkspace()
  await runGarment({ configPath, gateStop: false }, { emit: () => {}, signal: new AbortController().signal })
  const session = { store: new Store(join(workspace, 'wardrobe')), services: realServices() }
  const [item] = await addGarment(session, { configPath })
  return { session, item, configPath, packPath }
}

describe('a character', () => {
  it('keeps its item, and the looks made with it, when the same export is added again', async () => {
    const { session, item, configPath } = await withSkirt()
    await tryOn(session, { views: ['front'] })
    expect(await addGarment(session, { configPath })).toEqual([item])
    expect((await regenerate(session, {})).views[0].outfit.error).toBeNull()
  })

  it('is given no export that is stale', async () => {
    const { session, configPath } = await withSkirt()
    const config = JSON.parse(readFileSync(configPath, 'utf8'))
    config.parts.Skirt.offset_mm = 12
    writeFileSync(configPath, JSON.stringify(config))
    await expect(addGarment(session, { configPath })).rejects.toThrow(/is stale: parts.Skirt.offset_mm/)
  })

  it('is not dressed in another pose than its references have', async () => {
    const { session, packPath } = await withSkirt()
    await updateProfile(session, { pose: 'Walk_Loop@0.25' })
    expect((await tryOn(session, { views: ['side'] })).views[0].outfit.error).toBeNull()
    await writePackFile(packPath, [fixtureClip('Walk_Loop', 5)])
    await expect(tryOn(session, { views: ['side'] })).rejects.toMatchObject(refusedWith('ANGLE_POSE_LOCK_FAILED'))
  })

  it('reports garments that cross, but not ones that lie over each other', () => {
    const body = fixtureBody()
    const cone = (radius, bottomRadius) => {
      const mesh = tube({ top: 1, bottom: 0.6, radius, bottomRadius })
      return fixtureGarment({ mesh, skin: buildSkin(body.rig, mesh.positions, () => ({ Hips: 1 })) })
    }
    const clashes = (...garments) => findClashes(body, fixturePose({}), garments, ['A', 'B'])
    expect(clashes(cone(0.22, 0.22), cone(0.21, 0.21))).toEqual([])
    expect(clashes(cone(0.21, 0.22), cone(0.22, 0.21))).toEqual([expect.stringContaining('A and B pass through')])
  })
})

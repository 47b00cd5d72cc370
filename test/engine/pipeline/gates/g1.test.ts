import { writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { loadBody } from '../../../../src/engine/adapters/sources/body-cache'
import { boundsOf } from '../../../../src/engine/core/geometry/mesh'
import { loadSharp } from '../../../../src/engine/core/image/load-sharp'
import { readImage } from '../../../../src/engine/io/image/read-image'
import { check } from '../../../../src/engine/pipeline/gates/g1'
import { bodyHeight } from '../../../../src/engine/project/work/find-snapshot'
import { DRAPE_SNAPSHOT } from '../../../../src/engine/project/work/published'
import { InputError } from '../../../../src/shared/errors'
import { fixtureSkirt, tube } from '../../../helpers/fixture'
import { frontView, mannequin, RED, writePng } from '../../../helpers/md'
import { dataPath, hasSharedData } from '../../../helpers/shared-data'
import { stepContext } from '../../../helpers/step-context'
import { tempFolder } from '../../../helpers/temp-folder'

const HEIGHT = bodyHeight(mannequin)
const SKIRT = { top_m: 1.1, bottom_m: 0.55, tol_m: 0.01 }
const COLORS = { mode: 'colors', colors: [RED], tol: 30 }
const skirtPicture = await writePng(frontView())

async function measure({ bands = { skirt: SKIRT }, ...drape } = {}, fields = {}) {
  const config = { expect: { bands, drape: { snapshot: skirtPicture, height_m: HEIGHT, mask: COLORS, ...drape } } }
  const context = stepContext({ config, drawsPictures: false, ...fields })
  return { ...(await check(context)), written: context.written }
}
const pictureOf = (options) => writePng(frontView(options))

describe('heights', () => {
  it.each([COLORS, { mode: 'sat' }, { mode: 'auto' }])('are within 1 cm with the $mode mask', async (mask) => {
    const { failures, metrics, warnings } = await measure({ mask })
    expect(failures).toEqual([])
    expect(metrics.edges).toHaveLength(2)
    expect(warnings).toHaveLength(mask.mode === 'auto' ? 1 : 0)
  })

  it('are within 1 cm for any hem, framing and backdrop', async () => {
    const between = (min, max) => fc.integer({ min, max }).map((cm) => cm / 100)
    const backdrop = fc.constantFrom(undefined, 'transparent', [255, 255, 255], [40, 42, 46])
    const property = fc.asyncProperty(
      between(15, 90),
      between(205, 260),
      backdrop,
      async (bottom, height, background) => {
        const snapshot = await pictureOf({ cloths: [[fixtureSkirt({ bottom }), RED]], camera: { height }, background })
        expect((await measure({ snapshot, bands: { skirt: { ...SKIRT, bottom_m: bottom } } })).failures).toEqual([])
      },
    )
    await fc.assert(property, { seed: 1, numRuns: 6 })
  })

  it('are the same in a JPEG with a floor grid and a label', async () => {
    const image = await frontView()
    for (const y of [540, 555, 575]) image.data.fill(150, (y * 560 + 20) * 4, (y * 560 + 540) * 4)
    for (let y = 8; y < 20; y++) image.data.fill(130, (y * 560 + 10) * 4, (y * 560 + 60) * 4)
    const snapshot = join(tempFolder(), 'front.JPG')
    const sharp = await loadSharp()
    writeFileSync(
      snapshot,
      await sharp(await writePng(image))
        .jpeg({ quality: 85 })
        .toBuffer(),
    )
    expect((await measure({ snapshot })).failures).toEqual([])
  })

  it.skipIf(!hasSharedData).each(['Female', 'Male'])('are within 1 cm on the real %s body', async (name) => {
    const { body } = await loadBody(dataPath('bodies', `Superhero_${name}_FullBody.glb`))
    const floor = boundsOf(body.mesh.positions).min[2]
    const bodice = tube({ top: 1.47 + floor, bottom: 1.05 + floor, radius: 0.22 })
    const snapshot = await pictureOf({ body, cloths: [[bodice, RED]], width: 640 })
    const bands = { bodice: { top_m: 1.47, bottom_m: 1.05, tol_m: 0.01 } }
    expect((await measure({ snapshot, bands, height_m: bodyHeight(body) })).failures).toEqual([])
  })
})

describe('bands', () => {
  it('fail by edge, with each edge held to its own tolerance, and draw an overlay', async () => {
    const bands = { skirt: { top_m: 1.15, bottom_m: 0.6, tol_m: 0.02, top_tol_m: 0.06 } }
    const report = await measure({ bands, landmarks: { knee: 0.5, waist: 1.1 } }, { drawsPictures: true })
    expect(report).toMatchObject({ pass: false, artifacts: ['qc/g1_overlay.png'] })
    expect(report.failures).toEqual([
      {
        part: 'skirt',
        rule: 'bottom_m',
        picture: 'qc/g1_overlay.png',
        detail: expect.stringMatching(/above knee.*too low/),
      },
    ])
    const { data } = await readImage(report.written.get('qc/g1_overlay.png'))
    const hem = (Math.round(300 + ((0.9 - 0.55) * 600) / 2.1) * 560 + 20) * 4
    expect([...data.subarray(hem, hem + 3)]).toEqual([205, 40, 35])
  })

  it('tell the band proper from its straps', async () => {
    const strap = tube({ top: 1.35, bottom: 1.1, radius: 0.02, centre: [0.08, -0.2] })
    const snapshot = await pictureOf({ cloths: [fixtureSkirt(), strap].map((mesh) => [mesh, RED]) })
    const bands = { band: SKIRT, all: { ...SKIRT, top_m: 1.35, from: 'extent' } }
    expect((await measure({ snapshot, bands })).failures).toEqual([])
    expect((await measure({ snapshot, bands, min_row_extent: 0.3 })).failures).toMatchObject([{ part: 'all' }])
  })

  it('are chosen by index, by nearness and by z_range', async () => {
    const top = tube({ top: 1.35, bottom: 1.2, radius: 0.22 })
    const snapshot = await pictureOf({ cloths: [fixtureSkirt(), top].map((mesh) => [mesh, RED]) })
    const rules = async (band, more = {}) =>
      (await measure({ snapshot, bands: { skirt: { ...SKIRT, ...band } }, ...more })).failures.map(({ rule }) => rule)
    expect(await rules({})).toEqual([])
    expect(await rules({ band_index: -1 })).toEqual([])
    expect(await rules({ band_index: 0 })).toEqual(['top_m', 'bottom_m'])
    expect(await rules({ band_index: 2 })).toEqual(['band_index'])
    expect(await rules({ band_index: 0 }, { z_range: [0, 1.15] })).toEqual([])
  })

  it('may name a landmark, but only a known one', async () => {
    const bands = { skirt: { top_m: 'waist', tol_m: 0.01 } }
    expect((await measure({ bands, landmarks: { waist: 1.1 } })).pass).toBe(true)
    await expect(measure({ bands })).rejects.toThrow('expect.bands.skirt.top_m: There is no landmark "waist"')
  })
})

describe('the snapshot', () => {
  it('needs a scale when the avatar is cut off', async () => {
    const snapshot = await pictureOf({ camera: { height: 1.2 } })
    await expect(measure({ snapshot })).rejects.toThrow('cut off')
    const [floor_px, top_px] = [750, 750 - HEIGHT * 500]
    for (const scale of [
      { m_per_px: 0.002, floor_px },
      { top_px, floor_px },
      { m_per_px: 0.002, top_px },
    ])
      expect((await measure({ snapshot, scale })).failures).toEqual([])
  })

  it.each([
    ['no body', { body: null, cloths: [] }, COLORS],
    ['no body', { body: null }, COLORS],
    ['no body', { body: null }, { mode: 'auto' }],
    ['no garment', { cloths: [] }, COLORS],
    ['no garment', { cloths: [] }, { mode: 'sat' }],
    ['no garment', { cloths: [] }, { mode: 'auto' }],
  ])('cannot be judged with %s', async (words, scene, mask) => {
    const error = await measure({ snapshot: await pictureOf(scene), mask }).catch((error) => error)
    expect(error).toBeInstanceOf(InputError)
    expect(error.message).toContain(words)
  })

  it("is expect.drape's, else md's, else the drape's own, whose avatar is as tall as the body", async () => {
    const workDir = tempFolder()
    await writePng(frontView({ width: 562 }), join(workDir, DRAPE_SNAPSHOT))
    const used = async (drape, md) => {
      const config = { md, expect: { bands: { skirt: SKIRT }, drape } }
      const { metrics } = await check(stepContext({ config, workDir, body: mannequin, drawsPictures: false }))
      return [resolve(metrics.snapshot), metrics.height_m]
    }
    const md = { snapshot: await writePng(frontView(), join(workDir, 'md.png')) }
    expect(await used({ snapshot: skirtPicture }, md)).toEqual([skirtPicture, 1.777])
    expect(await used(undefined, md)).toEqual([md.snapshot, 1.777])
    expect(await used()).toEqual([join(workDir, DRAPE_SNAPSHOT), expect.closeTo(HEIGHT)])
    await expect(used({ snapshot: join(workDir, 'gone.png') }, md)).rejects.toThrow('no snapshot')
  })
})

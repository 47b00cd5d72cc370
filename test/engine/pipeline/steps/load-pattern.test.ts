import fc from 'fast-check'
import { beforeAll, describe, expect, it } from 'vitest'
import { cutPanels } from '../../../../src/engine/cloth/drape/cut'
import { unreadKeys } from '../../../../src/engine/pipeline/steps/load-pattern'
import { backendOf, isOurForm, TEMPLATE_NAMES } from '../../../../src/shared/config/md'
import { TEMPLATE_PARAMS } from '../../../../src/shared/config/pattern-forms'
import { InputError } from '../../../../src/shared/errors'
import { edgeLength, panelBounds, pointAlong, signedArea } from '../../../../src/shared/pattern'
import { patternSvg } from '../../../../src/shared/pattern-svg'
import { fittingRoom, specificationFile, specifiedSkirt, writtenSkirt } from '../../../helpers/pattern'

let room
beforeAll(async () => {
  room = await fittingRoom()
})
const specified = (content, more = {}) => room.load({ pattern: specificationFile(content), ...more })

describe('the md block', () => {
  it('takes its back end from the config alone', () => {
    expect(backendOf({ template: 'skirt' })).toBe('builtin')
    expect(backendOf({ avatar_fbx: 'a.fbx' })).toBe('md')
    expect(backendOf({ zfab: 'a.zfab', backend: 'builtin' })).toBe('builtin')
  })

  it('names the keys that its form does not read', () => {
    expect(unreadKeys({ template: 'skirt', params: {} })).toEqual([])
    expect(unreadKeys({ pattern: 'a.json', params: {} })).toEqual(['md.params has no effect without md.template.'])
  })

  it("tells our forms from a studio's", () => {
    expect([{ template: 'dress' }, { pattern: 'a.json' }, writtenSkirt()].map(isOurForm)).toEqual([true, true, true])
    expect([{ panels: [{ points: [] }] }, { template: 'korowai' }, {}].map(isOurForm)).toEqual([false, false, false])
  })

  it.each([
    [{ template: 'skrit' }, /md\.template.*no template named "skrit".*skirt/],
    [{ template: 'skirt', params: { length: 55 } }, /md\.params\.length.*metres/],
    [{ template: 'skirt', params: { lenght: 0.5 } }, /"lenght".*takes length/],
    [
      { template: 'skirt', params: { waist_m: 2.5 } },
      /md\.params\.waist_m.*cannot sit at 2\.5 m.*Give 0\.\d+ to 1\.\d+/,
    ],
    [{ template: 'trousers', params: { waist_m: 0.4 } }, /md\.params\.waist_m/],
    [{ template: 'bodice', params: { top_m: 1.2, bottom_m: 1.3 } }, /md\.params\.bottom_m.*to 1\.2,/],
    [{ template: 'skirt', pattern: 'a.json' }, /both "template" and "pattern"/],
    [{ pattern: 'absent.json' }, /absent\.json: There is no such pattern/],
  ])('refuses %j', async (md, message) => {
    await expect(room.load(md)).rejects.toThrow(message)
  })
})

describe('written-out panels', () => {
  const seam = (a, b) => ({ seams: [{ a, b }] })
  const square = (...outline) => ({ front: { outline }, seams: [] })

  it.each([
    [seam(['front', 7], ['back', 3]), /panel "front", edge 7: .*edge that does not exist/],
    [seam(['frnot', 1], ['back', 3]), /panel "frnot", edge 1: .*Did you mean "front"/],
    [
      seam(['front', 0], ['back', 2]),
      /panel "front", edge 0: It is 680 mm long.*panel "back", edge 2, which is 380 mm/,
    ],
    [seam(['front', 1], ['front', 1]), /panel "front", edge 1: .*to itself/],
    [{ seams: [1, 3].map((edge) => ({ a: ['front', 1], b: ['back', edge] })) }, /edge 1: Seams 0 and 1 both/],
    [square([0, 0], [1, 1], [1, 0], [0, 1]), /panel "front", edge 0: It crosses edge 2/],
    [square([0, 0], [1, 0], [1, 0], [0, 1]), /panel "front", edge 1: It has no length/],
    [square([0, 0], [400, 0], [0, 500]), /panel "front": .*units/],
    [{ front: { top_m: 105 } }, /md\.panels\.front\.top_m: The edge cannot sit at 105 m/],
    [{ front: { curves: { 9: [[0, 0]] } } }, /panel "front", edge 9: There is no such edge/],
  ])('names the panel and edge of %j', async (options, message) => {
    await expect(room.load(writtenSkirt(options))).rejects.toThrow(message)
  })

  it('lets a gathered seam join unequal edges', async () => {
    const { seams } = await room.load(writtenSkirt({ seams: [{ a: ['front', 0], b: ['back', 2], gather: true }] }))
    expect(seams).toMatchObject([{ gathered: true, startToStart: false }])
  })

  it('runs a seam the right way when one outline is listed clockwise', async () => {
    const outline = writtenSkirt().panels.front.outline.toReversed()
    const { seams } = await room.load(writtenSkirt({ front: { outline } }))
    expect(seams.map((seam) => seam.startToStart)).toEqual([true, true])
  })

  it('refuses a flipped seam that twists a ring of panels, and allows one that does not', async () => {
    const [first, second] = writtenSkirt().seams
    await expect(room.load(writtenSkirt({ seams: [{ ...first, flip: true }, second] }))).rejects.toThrow(
      /panel "front", edge 1: Seam 0 joins it to panel "back", edge 3 with a twist/,
    )
    const { seams } = await room.load(writtenSkirt({ seams: [{ ...first, flip: true }] }))
    expect(seams).toMatchObject([{ startToStart: true }])
  })

  it("draws a panel's name as text", async () => {
    const { front } = writtenSkirt().panels
    const svg = patternSvg(await room.load({ panels: { '<b>&': front } }))
    expect(svg).toContain('&#60;b&#62;&#38;</text>')
    expect(svg.match(/<polyline/g)).toHaveLength(4)
  })
})

describe('GarmentCode specifications', () => {
  it.each([
    ['the older quadratic', [0.5, -0.2], -0.068],
    ['a quadratic', { type: 'quadratic', params: [[0.5, -0.2]] }, -0.068],
    [
      'a cubic',
      {
        type: 'cubic',
        params: [
          [0.3, -0.2],
          [0.7, -0.2],
        ],
      },
      -0.102,
    ],
    ['a short arc', { type: 'circle', params: [42.5, 0, 1] }, -0.17],
    ['a long arc', { type: 'circle', params: [42.5, 1, 1] }, -0.68],
    ['an arc to the left', { type: 'circle', params: [42.5, 0, 0] }, 0.17],
  ])('reads %s', async (_, curvature, middleY) => {
    const { panels } = await specified(specifiedSkirt(curvature))
    expect(pointAlong(panels[0].edges[0], 0.5)[1]).toBeCloseTo(middleY, 3)
  })

  it('reads absolute control points, units and a scale, whatever the line ends', async () => {
    const spec = { ...specifiedSkirt([0, -20]), properties: { units_in_meter: 200, curvature_coords: 'absolute' } }
    const text = `\uFEFF${JSON.stringify(spec, null, 1).replaceAll('\n', '\r\n')}`
    const { panels } = await specified(text, { pattern_scale: 1.5 })
    expect(edgeLength(panels[0].edges[2])).toBeCloseTo(0.285)
    expect(panelBounds(panels[0]).min[1]).toBeCloseTo(-0.075)
  })

  it('turns each panel outward and hangs a skirt from the waist', async () => {
    const { panels } = await specified(specifiedSkirt())
    expect(panels.map((panel) => [panel.placement.side, signedArea(panel) > 0])).toEqual([
      ['front', true],
      ['back', true],
    ])
    expect(panels[0].edges.map((edge) => edge.holdZ)).toEqual([
      undefined,
      undefined,
      room.wearer.measures.waistZ,
      undefined,
    ])
  })

  it('names the edge at which an outline is open', async () => {
    const spec = specifiedSkirt()
    spec.pattern.panels.back.edges.pop()
    await expect(specified(spec)).rejects.toThrow(/specification\.json, panel "back", edge 2: The outline is open/)
  })
})

/** Whether the pattern loads. If so, its triangles must cover it; if not, the error must be one for the user. */
async function cutsOrIsRefused(loading) {
  try {
    const pattern = await loading
    const { flat, indices } = cutPanels(pattern, 0.04)
    let area = 0
    for (let i = 0; i < indices.length; i += 3) {
      const [a, b, c] = [0, 1, 2].map((corner) => indices[i + corner] * 2)
      area +=
        ((flat[b] - flat[a]) * (flat[c + 1] - flat[a + 1]) - (flat[b + 1] - flat[a + 1]) * (flat[c] - flat[a])) / 2
    }
    expect(Math.abs(area - pattern.panels.reduce((sum, panel) => sum + Math.abs(signedArea(panel)), 0))).toBeLessThan(
      0.02,
    )
    expect(patternSvg(pattern)).not.toContain('NaN')
    return true
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  }
}

describe('any input', () => {
  const HEIGHTS = { waist_m: [0.95, 1.25], top_m: [1.2, 1.45], bottom_m: [0.95, 1.2] }

  it.each(TEMPLATE_NAMES)('gives a sound %s for any parameters in range', async (template) => {
    const ranges = Object.entries(TEMPLATE_PARAMS[template].shape).map(([name, schema]) => {
      const { minValue, maxValue, isInt } = schema.unwrap()
      const steps = isInt ? maxValue - minValue : 64
      const [min, max] = HEIGHTS[name] ?? [minValue, maxValue]
      return [name, fc.integer({ min: 0, max: steps }).map((step) => Math.min(max, min + ((max - min) * step) / steps))]
    })
    const params = fc.record(Object.fromEntries(ranges), { requiredKeys: [] })
    const isSound = async (params) => {
      const rounded = params.strands ? { ...params, strands: Math.round(params.strands) } : params
      return cutsOrIsRefused(await room.load({ template, params: rounded }))
    }
    await fc.assert(fc.asyncProperty(params, isSound), { seed: 5, numRuns: 20, endOnFailure: true })
  })

  it('cuts or refuses any outline', async () => {
    const coordinate = fc.integer({ min: 0, max: 12 }).map((step) => step / 20)
    const outlines = fc.array(fc.tuple(coordinate, coordinate), { maxLength: 7 })
    const load = (outline) => room.load({ panels: { piece: { outline, on: 'torso' } } })
    await fc.assert(
      fc.asyncProperty(outlines, async (outline) => void (await cutsOrIsRefused(load(outline)))),
      { seed: 5, numRuns: 200 },
    )
  })

  it('cuts or refuses a specification with any one value changed', async () => {
    const text = JSON.stringify(specifiedSkirt({ type: 'circle', params: [50, 0, 1] }))
    const values = [...text.matchAll(/-?\d+|"\w+"|\[[^[\]]*\]/g)]
    const junk = fc.constantFrom('0', '-1', '2', '99', '1e300', 'null', '[]', '{}', '"x"', '')
    const changed = fc
      .tuple(fc.constantFrom(...values), junk)
      .map(([{ 0: old, index }, next]) => text.slice(0, index) + next + text.slice(index + old.length))
    await fc.assert(
      fc.asyncProperty(changed, async (spec) => void (await cutsOrIsRefused(specified(spec)))),
      { seed: 5, numRuns: 200 },
    )
  })
})

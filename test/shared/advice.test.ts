import { expect, it } from 'vitest'
import { faultsOf } from '../../src/shared/advice'
import { bodyPartName, frameName } from '../../src/shared/plain-names'
import { poseOfFrame } from '../../src/shared/qc-figures'
import { GATES } from '../../src/shared/reports'
import { stiffRun } from '../helpers/stiff-run'

const run = await stiffRun()

it('makes one fault of a thigh that shows in many frames, worst first, with the fix that frees the cloth', () => {
  const [fault, ...others] = faultsOf(run.g5, run.config)
  expect(others).toEqual([])
  expect(fault.failures).toHaveLength(run.g5.failures.length)
  const worst = run.g5.metrics.per_frame.find(({ frame }) => frame === fault.failures[0].frame)
  expect(worst.poke_cm2).toBe(run.g5.metrics.worst_poke_cm2)
  expect(fault.remedies[0].fix.edits).toEqual([
    { path: ['parts', 'Skirt', 'weights'], value: 'auto' },
    { path: ['skin', 'repair'], value: true },
  ])
})

it('offers to count only visible cloth when, and only when, no skin shows', () => {
  const loosens = (report) => JSON.stringify(faultsOf(report, run.config)).includes('"count"')
  const per_frame = run.g5.metrics.per_frame.map((frame) => ({ ...frame, visible_verts: 0, poke_cm2: 0 }))
  expect(loosens({ ...run.g5, metrics: { ...run.g5.metrics, per_frame } })).toBe(true)
  expect(loosens(run.g5)).toBe(false)
})

it('does not call a fault unseen when it shows without the corrective shapes', () => {
  const per_frame = run.g5.metrics.per_frame.map((frame) => ({ ...frame, visible_verts: 0, poke_cm2: 0 }))
  const failures = run.g5.failures.map((failure) => ({ ...failure, without_correctives: true }))
  const [fault] = faultsOf({ ...run.g5, failures, metrics: { ...run.g5.metrics, per_frame } }, run.config)
  expect(fault.title).toMatch(/shows through Skirt without its corrective shapes/)
})

it.each(GATES)('has something to try for any failure of %s', (gate) => {
  const [fault] = faultsOf({
    gate,
    pass: false,
    metrics: {},
    failures: [{ part: 'Skirt', detail: 'x' }],
    artifacts: [],
  })
  expect(fault.remedies[0].text).toMatch(/\w\.$/)
})

it.each([
  ['thigh_l', 'the left thigh'],
  ['mixamorig:RightUpLeg', 'the right thigh'],
  ['DEF-forearm.L.001', 'the left forearm'],
  ['J_Bip_R_LowerLeg', 'the right knee'],
  ['spine_02', 'the torso'],
  ['Bone.007', 'the body'],
])('calls %s %s', (bone, name) => expect(bodyPartName(bone)).toBe(name))

it.each([
  ['Walk[Walk_Loop]@13', 'Walk, frame 13'],
  ['Synthetic:leg_forward_60_l', 'Leg forward 60°, left'],
])('titles %s', (label, title) => expect(frameName(label)).toBe(title))

it("poses a frame from our report's own record, and from a studio's label at Blender's rate", () => {
  const frame = run.g5.metrics.per_frame[3]
  expect(poseOfFrame(run.g5, frame.frame)).toMatchObject({ clip: frame.clip, seconds: frame.seconds })
  const studio = { ...run.g5, metrics: {} }
  expect(poseOfFrame(studio, 'Walk[Walk_Loop]@12')).toEqual({ source: 'clip', clip: 'Walk_Loop', seconds: 0.5 })
  expect(poseOfFrame(studio, 'Synthetic:squat')).toBeUndefined()
})

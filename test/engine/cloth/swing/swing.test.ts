import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { quat, vec3 } from 'gl-matrix'
import { describe, expect, it } from 'vitest'
import { addSwing } from '../../../../src/engine/cloth/swing/add-swing'
import { withBone } from '../../../../src/engine/cloth/swing/chain-bones'
import { frameTimes, samplePose } from '../../../../src/engine/core/geometry/clip'
import { Deformer } from '../../../../src/engine/core/geometry/deformer'
import { hipBoneMatrix } from '../../../../src/engine/core/geometry/hip-bone'
import { findLimbs } from '../../../../src/engine/core/geometry/limbs'
import { boundsOf, pointAt } from '../../../../src/engine/core/geometry/mesh'
import { clonePose, matrixAt, skinMatrices } from '../../../../src/engine/core/geometry/rig'
import { stancePose } from '../../../../src/engine/core/geometry/stance'
import { swingIn, swungBodyBones } from '../../../../src/engine/core/geometry/swing-playback'
import { SwingSolver } from '../../../../src/engine/core/geometry/swing-solver'
import { turnBones } from '../../../../src/engine/core/geometry/turn-bones'
import { readSkinnedGarment } from '../../../../src/engine/io/gltf/read-skinned'
import { stretchMeter } from '../../../../src/engine/measure/penetration/cloth-figures'
import { both } from '../../../../src/engine/measure/penetration/extremes'
import { FrameMeter } from '../../../../src/engine/measure/penetration/frame-meter'
import { PosedScene } from '../../../../src/engine/measure/penetration/posed-scene'
import { checkOutfit } from '../../../../src/engine/services/outfit/check-outfit'
import { penetrationSchema } from '../../../../src/shared/config/penetration'
import { joinCloths, tube } from '../../../helpers/fixture'
import { SHAPES, swingGlb, swung, wearer } from '../../../helpers/swing'
import { tempFolder } from '../../../helpers/temp-folder'
import { validateGlb } from '../../../helpers/validate-glb'

const made = {}
const garmentOf = (shape) => (made[shape] ??= swung({ Cloth: SHAPES[shape]() }))
const KINDS = ['skirt', 'strands', 'cape']
const tailsOf = (solver) => solver.pieces.flatMap(({ joints }) => joints.map(({ tail }) => [...tail]))
const farthest = (a, b) => Math.max(...a.map((point, i) => vec3.distance(point, b[i])))
const walkOf = (clips) => clips.find(({ name }) => name.startsWith('Walk'))

/** Plays the walk for whole seconds, and gives the solver. */
function walked({ part, body, clips }, fps, seconds = 2) {
  const solver = new SwingSolver(part.swing, body.rig)
  const walk = walkOf(clips)
  for (let frame = 0; frame <= seconds * fps; frame++)
    solver.advance(skinMatrices(body.rig, samplePose(body.rig, walk, (frame / fps) % walk.seconds)), 1 / fps)
  return solver
}

describe('rigging', () => {
  it.each(KINDS)('knows a %s, and weights it to at most 64 bones', async (kind) => {
    const { pieces, part, garment, body } = await garmentOf(kind)
    expect(pieces).toMatchObject([{ kind }])
    expect(garment.rig.names.length - body.rig.names.length).toBe(pieces[0].bones)
    expect(pieces[0].bones).toBeLessThanOrEqual(64)
    const { joints, weights } = part.skin
    expect(part.swing.nodes).toContain(joints.at(-4))
    expect(part.swing.nodes).not.toContain(joints[0])
    for (let slot = 0; slot < weights.length; slot += 4)
      expect(weights.subarray(slot, slot + 4).reduce((a, b) => a + b)).toBeCloseTo(1, 5)
  })

  it("keeps a coat's two tails on chains of their own", async () => {
    const { part } = await garmentOf('coat')
    const [{ joints }] = part.swing.pieces
    for (const [slot, node] of part.skin.joints.entries()) {
      const joint = joints[part.swing.nodes.indexOf(node)]
      const [x, , z] = pointAt(part.mesh.positions, slot >> 2)
      if (joint && part.skin.weights[slot] > 0 && z < 0.8) expect(Math.sign(joint.tail[0])).toBe(Math.sign(x))
    }
  })

  it('finds nothing free in trouser legs', async () => {
    const legs = [-0.1, 0.1].map((x) => tube({ top: 0.85, bottom: 0.15, radius: 0.09, centre: [x, 0] }))
    const { pieces, garment, plain } = await swung({ Cloth: joinCloths(legs) })
    expect(pieces).toEqual([])
    expect(garment).toBe(plain)
  })

  it('leaves the cloth above a given line with the body', async () => {
    const { part, plain } = await swung({ Cloth: SHAPES.skirt() }, { line: 0.7 })
    const above = 4 * part.mesh.positions.filter((z, i) => i % 3 === 2 && z > 0.74).length
    expect(part.skin.joints.subarray(0, above)).toEqual(plain.parts[0].skin.joints.subarray(0, above))
  })

  it('shares the 64 bones between a cape and strands', async () => {
    const { pieces } = await swung({ Cape: SHAPES.cape(), Skirt: SHAPES.strands() })
    expect(pieces.map(({ kind }) => kind)).toEqual(['cape', 'strands'])
    expect(pieces[0].bones + pieces[1].bones).toBeLessThanOrEqual(64)
  })

  it("uses the body's own skirt bones, and moves as it does without them", async () => {
    const plain = await garmentOf('skirt')
    let { rig } = plain.body
    for (const y of [-0.18, 0.18]) {
      rig = withBone(rig, `skirt_${y}_0`, findLimbs(plain.body.rig).hips, [0, y, 0.9])
      rig = withBone(rig, `skirt_${y}_1`, rig.names.length - 1, [0, y, 0.7])
    }
    const {
      pieces,
      part,
      body,
      plain: still,
    } = await swung({ Cloth: SHAPES.skirt() }, { body: { ...plain.body, rig: { ...rig, bodyNodes: undefined } } })
    expect(pieces[0].bones - pieces[0].newBones).toBe(4)
    const taken = swungBodyBones([part], body.rig)
    const settings = { Cloth: { weight: 0.5, stiffness: 0.5 } }
    const coat = addSwing(still, body, { name: 'coat', settings, clips: plain.clips, taken })
    expect([taken.length, swungBodyBones(coat.garment.parts, body.rig)]).toEqual([4, []])
    const garments = ['skirt', 'dress'].map((name) => ({ name, garment: { parts: [part], materials: [] } }))
    const outfit = await checkOutfit({ body, garments, limits: penetrationSchema.parse({ pose_source: 'synthetic' }) })
    expect(outfit.failures[0]).toMatchObject({
      part: 'dress',
      detail: expect.stringContaining('same bones of the body as skirt'),
    })
    const posed = (on, cloth) => new Deformer(on.rig, samplePose(on.rig, walkOf(plain.clips), 0.3)).part(cloth)
    const expected = posed(plain.body, plain.part)
    expect(Math.max(...posed(body, part).map((value, i) => Math.abs(value - expected[i])))).toBeLessThan(1e-4)
  })
})

describe.each(KINDS)('a swinging %s', (kind) => {
  it('hangs near its drawn shape at rest', async () => {
    const { part, body } = await garmentOf(kind)
    const posed = new Deformer(body.rig, body.rig.rest).part(part)
    expect(Math.max(...posed.map((value, i) => Math.abs(value - part.mesh.positions[i])))).toBeLessThan(0.04)
  })

  it('hangs straight down behind her, above the floor, when she sits', async () => {
    const { part, body } = await garmentOf(kind)
    const pose = clonePose(stancePose(body.rig, both({ legForward: 90, knee: 90, armLift: -70 })))
    const { joints } = swingIn(part.swing, body.rig, pose).pieces[0]
    const behind = joints.filter(({ data }) => data.outward[1] > 0.9).slice(-2)
    expect(behind).toHaveLength(2)
    for (const { head, tail } of behind)
      expect(vec3.angle(vec3.subtract([0, 0, 0], head, tail), [0, 0, 1])).toBeLessThan((20 * Math.PI) / 180)
    const raised = { ...part, swing: { ...part.swing, pieces: [{ ...part.swing.pieces[0], floor: 0.62 }] } }
    expect(boundsOf(new Deformer(body.rig, pose).part(part)).min[2]).toBeLessThan(0.6)
    expect(boundsOf(new Deformer(body.rig, body.rig.rest).part(raised)).min[2]).toBeGreaterThan(0.6)
  })

  it('passes through the same shapes at 30 and 60 frames a second, and is still a second after she stops', async () => {
    const own = await garmentOf(kind)
    const solver = walked(own, 60)
    expect(farthest(tailsOf(solver), tailsOf(walked(own, 30)))).toBeLessThan(1e-6)
    const hold = (frames) => {
      for (let frame = 0; frame < frames; frame++) solver.advance(skinMatrices(own.body.rig, own.body.rig.rest), 1 / 60)
      return tailsOf(solver)
    }
    expect(farthest(hold(3), hold(57))).toBeGreaterThan(0.02)
    expect(farthest(hold(1), hold(60))).toBeLessThan(0.01)
  })

  it('gives a moment of a clip the same shape, whatever was asked before it', async () => {
    const { part, body, clips } = await garmentOf(kind)
    const at = (cloth, seconds) => new Deformer(body.rig, samplePose(body.rig, walkOf(clips), seconds)).part(cloth)
    const first = at(structuredClone(part), 0.41)
    const moments = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 3 })
    fc.assert(
      fc.property(moments, (earlier) => {
        for (const seconds of earlier) at(part, seconds)
        expect(at(part, 0.41)).toEqual(first)
      }),
      { seed: 15, numRuns: 8 },
    )
  })

  it('stays finite and keeps its length through any poses and frame times', async () => {
    const { part, body } = await garmentOf(kind)
    const angle = fc.integer({ min: -150, max: 150 })
    const side = fc.record({ legForward: angle, legSide: angle, knee: angle, armForward: angle })
    const frame = fc.tuple(
      fc.record({ l: side, r: side, bendForward: angle }),
      fc.double({ min: 1e-4, max: 1, noNaN: true }),
    )
    fc.assert(
      fc.property(fc.array(frame, { minLength: 2, maxLength: 6 }), (frames) => {
        const solver = new SwingSolver(part.swing, body.rig)
        for (const [stance, seconds] of frames)
          solver.advance(skinMatrices(body.rig, stancePose(body.rig, stance)), seconds)
        for (const { head, tail, restLength } of solver.pieces[0].joints)
          expect(vec3.distance(head, tail)).toBeLessThan(1.201 * restLength)
      }),
      { seed: 15, numRuns: 25 },
    )
  })
})

it.each(['strands', 'cape'])('stretches %s by no more than a fifth in any clip', async (kind) => {
  const { part, body, clips } = await garmentOf(kind)
  const stretchOf = stretchMeter(part.mesh)
  const poses = clips.flatMap((clip) => frameTimes(clip, 7).map((time) => samplePose(body.rig, clip, time)))
  expect(Math.max(...poses.map((pose) => stretchOf(new Deformer(body.rig, pose).part(part))))).toBeLessThan(1.2)
})

it('lets a thigh lift the strands on its side, but not pull the others after it', async () => {
  const { part, body } = await garmentOf('strands')
  const [{ hipBones, hips }] = part.swing.pieces
  fc.assert(
    fc.property(fc.integer({ min: -50, max: 140 }), (legForward) => {
      const matrices = skinMatrices(body.rig, stancePose(body.rig, both({ legForward })))
      const of = (bone) => matrixAt(matrices, body.rig.names.indexOf(bone))
      for (const bone of hipBones) {
        const expected = of(bone.side * legForward < 0 ? bone.thigh : hips)
        for (const [i, value] of hipBoneMatrix([], bone, of(hips), of(bone.thigh)).entries())
          expect(value).toBeCloseTo(expected[i], 3)
      }
    }),
    { seed: 15, numRuns: 20 },
  )
})

it('does not spin a strand that is lifted until it points straight back', async () => {
  const { part, body } = await garmentOf('strands')
  const [piece] = part.swing.pieces
  const [{ at: head }] = piece.roots
  const [first, ...others] = piece.joints
  const [left, right] = [first.outward, vec3.cross([], first.outward, [0, 0, 1])].map((aside) => {
    const at = vec3.scaleAndAdd([], vec3.lerp([], first.tail, head, 2), aside, 0.003)
    const aims = [{ pin: { at, bones: [piece.hips], weights: [1] }, strength: 1, reach: 0, scale: 0 }]
    const pieces = [{ ...piece, sway: 0.001, joints: [{ ...first, aims, contacts: [] }, ...others] }]
    return swingIn({ ...part.swing, pieces }, body.rig, body.rig.rest).pieces[0].joints[0]
  })
  expect(left.direction[2]).toBeGreaterThan(0.9)
  expect(Math.abs(quat.dot(left.turn, right.turn))).toBeGreaterThan(0.99)
})

it('keeps a striding leg inside a skirt', async () => {
  const { part, body } = await garmentOf('skirt')
  const scene = new PosedScene(body, [part])
  scene.setPose(stancePose(body.rig, { l: { legForward: 55, knee: 40 }, r: { legForward: -25 } }))
  expect(new FrameMeter(scene, 1).measure().total.pokeArea * 1e4).toBeLessThan(1)
})

it('keeps the heel of a pointed foot inside a long, narrow skirt', async () => {
  const skirt = tube({
    top: 1.02,
    bottom: 0.2,
    radius: [0.2, 0.16],
    bottomRadius: [0.24, 0.18],
    segments: 48,
    rings: 20,
  })
  const { part, body } = await swung({ Cloth: skirt })
  const scene = new PosedScene(body, [part])
  const { foot } = findLimbs(body.rig).l
  const pointed = turnBones(body.rig, [{ node: foot, axis: [1, 0, 0], degrees: 35 }])
  const pokes = [40, 55, 70, 85].map((knee) => {
    const pose = stancePose(body.rig, { l: { legForward: 0, knee }, r: {} })
    pose.rotations.set(pointed.rotations.subarray(foot * 4, foot * 4 + 4), foot * 4)
    scene.setPose(pose)
    return new FrameMeter(scene, 1).measure().total.pokeArea * 1e4
  })
  expect(Math.max(...pokes)).toBeLessThan(1)
})

it('lets the hem of a long skirt lie still on the floor, and above it, as she sinks into a crouch', async () => {
  const skirt = tube({
    top: 1.02,
    bottom: 0.12,
    radius: [0.2, 0.16],
    bottomRadius: [0.3, 0.26],
    segments: 48,
    rings: 20,
  })
  const { part, body } = await swung({ Cloth: skirt })
  const solver = new SwingSolver(part.swing, body.rig)
  const pose = stancePose(body.rig, { l: { legForward: 100, knee: 120 }, r: { legForward: 35, knee: 115 } })
  const frames = Array.from({ length: 150 }, (_, frame) => {
    const matrices = skinMatrices(body.rig, pose)
    for (let at = 14; at < matrices.length; at += 16) matrices[at] -= 0.25 + 0.0015 * frame
    solver.advance(matrices, 1 / 30)
    return tailsOf(solver)
  }).slice(30)
  expect(Math.min(...frames.flat().map(([, , z]) => z))).toBeGreaterThan(0)
  expect(Math.min(...frames.at(-1).map(([, , z]) => z))).toBeLessThan(0.1)
  expect(Math.max(...frames.slice(1).map((tails, frame) => farthest(tails, frames[frame])))).toBeLessThan(0.08)
})

it('is written as valid glTF with VRMC_springBone, and reads back with the same motion', async () => {
  const { garment, part, body, pieces } = await garmentOf('strands')
  const bytes = await swingGlb(garment)
  expect(await validateGlb(bytes)).toEqual([])
  const path = join(tempFolder(), 'strands.glb')
  writeFileSync(path, bytes)
  const read = await readSkinnedGarment(path, body)
  const { springs, colliders } = read.extensions.VRMC_springBone
  expect(springs).toHaveLength(pieces[0].chains)
  for (const { joints } of springs)
    expect(joints.slice(1).map(({ node }) => read.rig.parents[node])).toEqual(
      joints.slice(0, -1).map(({ node }) => node),
    )
  expect(colliders.map(({ node }) => read.rig.names[node])).toContain('thigh_l')
  const pose = samplePose(body.rig, walkOf((await wearer()).clips), 0.3)
  const [ours, theirs] = [part, read.parts[0]].map((cloth) => boundsOf(new Deformer(body.rig, pose).part(cloth)))
  expect(farthest([ours.min, ours.max], [theirs.min, theirs.max])).toBeLessThan(1e-4)
})

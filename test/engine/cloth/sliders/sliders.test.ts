import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { addSliders } from '../../../../src/engine/cloth/sliders/add-sliders'
import { Deformer } from '../../../../src/engine/core/geometry/deformer'
import { bodyAtSliders, garmentAtSliders } from '../../../../src/engine/core/geometry/sliders'
import { readBody } from '../../../../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../../../../src/engine/io/gltf/read-skinned'
import { loadPose } from '../../../../src/engine/measure/penetration/pose-list'
import { checkStage } from '../../../../src/engine/pipeline/steps/check-penetration'
import { checkOutfit } from '../../../../src/engine/services/outfit/check-outfit'
import { penetrationSchema } from '../../../../src/shared/config/penetration'
import { runCli } from '../../../helpers/cli'
import { asSource, fixtureGarment, tube } from '../../../helpers/fixture'
import { fixtureWorkspace } from '../../../helpers/fixture-files'
import { hasGodot, largestGapMm, matchVertices, playInGodot } from '../../../helpers/godot/play'
import { copyOfData, copyWritable, hasSharedData, sharedPath } from '../../../helpers/shared-data'
import { checked, figuresIn, skinned } from '../../../helpers/skinned'
import { sliderBody } from '../../../helpers/slider-body'
import { stepContext } from '../../../helpers/step-context'

const body = sliderBody()
const belt = tube({ top: 1.15, bottom: 0.98, radius: [0.198, 0.118], segments: 48 })
const plain = await skinned(fixtureGarment({ mesh: belt }), body)
const followed = await addSliders(plain, body)
const namesOf = ({ parts }) => parts[0].mesh.targets.map(({ name }) => name)
const still = (name) => ({ name, positions: new Float32Array(belt.positions.length) })
const withTargets = (...targets) => ({ ...plain, parts: [{ ...plain.parts[0], mesh: { ...belt, targets } }] })

it('gives the cloth the targets that move skin under it, and no others', async () => {
  expect(namesOf(followed)).toEqual(['Wide', 'Deep'])
  expect(followed.parts[0].mesh.positions).toEqual(belt.positions)
  expect(await addSliders(plain, body, { names: ['Toes'] })).toBe(plain)
})

it('keeps the body covered at any mix', () => {
  const value = fc.float({ min: 0, max: 1, noNaN: true })
  const pokeAt = (garment, sliders) =>
    figuresIn(undefined, garmentAtSliders(garment, body.rig, sliders), bodyAtSliders(body, sliders)).poke_cm2
  fc.assert(
    fc.property(value, value, (Wide, Deep) => pokeAt(followed, { Wide, Deep }) === 0),
    { seed: 3, numRuns: 10 },
  )
  expect(pokeAt(plain, { Wide: 1 })).toBeGreaterThan(100)
})

it("leaves the artist's target of that name, makes its own again, and fails the gate on a bad one", async () => {
  const authored = await addSliders(await addSliders(withTargets(still('Wide')), body), body)
  expect(namesOf(authored)).toEqual(['Wide', 'Deep'])
  const { pass, metrics, failures } = await checked(authored, body, {}, { gate: 'g3' })
  expect(pass).toBe(false)
  expect(metrics.sliders.map(({ sliders }) => Object.keys(sliders).length)).toEqual([1, 1, 2, 2, 2, 2])
  expect(metrics.sliders.slice(0, 2).map(({ failed_frames }) => failed_frames)).toEqual([1, 0])
  expect(failures[0]).toMatchObject({ sliders: { Wide: 1 }, detail: expect.stringContaining('with Wide at 1') })
})

it("warns of a checked file that lacks one of the body's sliders", async () => {
  const limits = penetrationSchema.parse({ pose_source: 'synthetic' })
  const { warnings } = await checkOutfit({ body, limits, garments: [{ name: 'belt', garment: plain }] })
  expect(warnings.join()).toMatch(/belt has no morph target for Wide.*Deep/)
})

async function exported() {
  const config = { export: { set: 'Test', gender: 'Female', out_dir: 'out', lods: [0.5], hide_body: true } }
  const made = await fixtureWorkspace({ body, source: asSource({ Skirt: belt }), config })
  const { code, output } = await runCli(['run', made.configPath])
  expect(code, output).toBe(0)
  return { ...made, file: (suffix) => join(made.workspace, 'out', `Female_Test_Legs${suffix}.glb`) }
}

it('warns in G5 of the sliders that the config leaves out', async () => {
  const config = {
    skin: { sliders: false },
    expect: { penetration: { max_render_frames: 0, pose_source: 'synthetic' } },
  }
  const { warnings } = await checkStage(stepContext({ config, body, checkpoints: { skin: plain } }), 'g5')
  expect(warnings.join()).toMatch(/leaves out Wide.*Deep.*not checked/)
})

it('exports them in its levels of detail and trimmed body', async () => {
  const { file, bodyPath, workDir } = await exported()
  const read = await readBody(bodyPath)
  const garment = await readSkinnedGarment(file(''), read)
  expect(namesOf(garment)).toEqual(['Wide', 'Deep'])
  expect(namesOf(await readSkinnedGarment(file('_lod1'), read))).toEqual(['Wide', 'Deep'])
  expect(namesOf({ parts: [await readBody(file('_body'))] })).toEqual(['Wide', 'Deep', 'Toes'])
  for (const gate of ['g3', 'g5'])
    expect(JSON.parse(readFileSync(join(workDir, 'qc', `${gate}.json`), 'utf8')).metrics.sliders).toHaveLength(6)
}, 180_000)

it.skipIf(!hasSharedData || !hasGodot)(
  'keep a real body covered at 0, 0.5 and 1, where Godot poses the shirt as the gate did',
  async () => {
    const workspace = copyOfData('draped/tshirt.obj', 'anim/UAL1_Standard_65bone.glb', 'configs/tshirt.json')
    const [bodyPath, configPath] = ['heavy.glb', 'configs/tshirt.json'].map((path) => join(workspace, path))
    copyWritable(sharedPath('cases', 'bodies', 'heavy_slider.glb'), bodyPath)
    const config = JSON.parse(readFileSync(configPath, 'utf8'))
    writeFileSync(
      configPath,
      JSON.stringify({
        ...config,
        body: 'heavy.glb',
        skin: { repair_clips: ['Walk'] },
      }),
    )
    await runCli(['run', configPath])
    const { metrics } = JSON.parse(readFileSync(join(workspace, 'work', 'tshirt', 'qc', 'g5.json'), 'utf8'))
    expect(metrics.sliders.map(({ sliders }) => sliders.Heavy)).toEqual([1, 0.5])
    for (const { worst_poke_cm2 } of [metrics, ...metrics.sliders]) expect(worst_poke_cm2).toBeLessThanOrEqual(1)

    const [heavy, file] = [await readBody(bodyPath), join(workspace, 'out', 'tshirt', 'Female_Shirt_Body.glb')]
    const [shirt] = (await readSkinnedGarment(file, heavy)).parts
    const ref = { source: 'clip', clip: 'Walk_Loop', seconds: 0 }
    const pose = await loadPose(heavy, ref, [join(workspace, 'anim', 'UAL1_Standard_65bone.glb')])
    const takes = [0, 0.5, 1].map((Heavy) => ({ poses: [pose, pose], sliders: { Heavy } }))
    const played = await playInGodot({ body: bodyPath, garments: [file], rig: heavy.rig, takes })
    const twins = matchVertices(played.rest[0].positions, shirt.mesh.positions)
    for (const [take, { sliders }] of takes.entries()) {
      const ours = new Deformer(heavy.rig, pose, sliders).part(shirt)
      expect(largestGapMm(played.posed(take, 1)[0].positions, ours, twins)).toBeLessThan(0.2)
    }
  },
  180_000,
)

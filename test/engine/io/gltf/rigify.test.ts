import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { vec3 } from 'gl-matrix'
import { beforeAll, describe, expect, it } from 'vitest'
import { samplePose } from '../../../../src/engine/core/geometry/clip'
import { findLimbs } from '../../../../src/engine/core/geometry/limbs'
import { worldMatrices } from '../../../../src/engine/core/geometry/rig'
import { poseInFile, rehang, rigInFile } from '../../../../src/engine/core/geometry/rigify'
import { stancePose } from '../../../../src/engine/core/geometry/stance'
import { jointPosition } from '../../../../src/engine/core/geometry/turn-bones'
import { bindClips } from '../../../../src/engine/io/gltf/bind-clips'
import { openClipPack } from '../../../../src/engine/io/gltf/clip-pack'
import { readBody } from '../../../../src/engine/io/gltf/read-body'
import { writeGlb } from '../../../../src/engine/io/gltf/write-glb'
import { stillBones } from '../../../../src/engine/measure/penetration/clip-motion'
import { packageRoot } from '../../../../src/engine/package-paths'
import { buildMotions } from '../../../../src/engine/services/sample/motions'
import { BLENDERS } from '../../../helpers/blender'
import { sampleCharacter } from '../../../helpers/characters'
import { gltfIO, largestDifference } from '../../../helpers/gltf-files'
import { tempFolder } from '../../../helpers/temp-folder'

const parentsIn = async (bytes) =>
  Object.fromEntries(
    (await gltfIO().readBinary(bytes))
      .getRoot()
      .listNodes()
      .filter((node) => node.getName().startsWith('DEF-'))
      .map((node) => [node.getName(), node.getParentNode().getName()]),
  )

describe.skipIf(!BLENDERS.some(({ blender }) => blender === 'blender'))('a rig that Rigify generated', () => {
  let folder
  beforeAll(() => {
    folder = tempFolder()
    const script = join(packageRoot, 'test', 'helpers', 'rigify_character.py')
    execFileSync('blender', ['-b', '--python-exit-code', '1', '--python', script, '--', folder], { stdio: 'pipe' })
  }, 120_000)

  describe.each(['all', 'deform'])('exported with %s bones', (kind) => {
    const path = () => join(folder, `${kind}.glb`)

    it('is one body, whose arms and face go with its spine', async () => {
      const { rig } = await readBody(path())
      const { hips, spine, head, l } = findLimbs(rig)
      const names = [hips, spine.at(-1), head, l.upperArm, l.shin].map((node) => rig.names[node])
      expect(names).toEqual(['DEF-spine', 'DEF-spine.003', 'DEF-spine.006', 'DEF-upper_arm.L', 'DEF-shin.L'])
      const bent = stancePose(rig, { l: {}, r: {}, bendForward: 50 })
      const [before, after] = [rig.rest, bent].map((pose) => worldMatrices(rig, pose))
      const at = (world, name) => jointPosition(world, rig.names.indexOf(`DEF-${name}`))
      const apart = (world, a, b) => vec3.distance(at(world, a), at(world, b))
      expect(at(after, 'spine.006')[1]).toBeLessThan(at(before, 'spine.006')[1] - 0.2)
      for (const pair of [
        ['upper_arm.L', 'spine.004'],
        ['chin', 'spine.006'],
        ['f_index.01.R', 'hand.R'],
      ])
        expect(apart(after, ...pair)).toBeCloseTo(apart(before, ...pair), 3)
      expect(largestDifference(worldMatrices(rigInFile(rig), poseInFile(rig, bent)), after)).toBeLessThan(1e-4)
    })

    it('plays its own clip as Blender does', async () => {
      const body = await readBody(path())
      const pack = await openClipPack(path())
      const [clip] = (await pack.bind(pack.names, body)).clips
      const world = worldMatrices(body.rig, samplePose(body.rig, clip, 1))
      for (const [name, place] of Object.entries(JSON.parse(readFileSync(join(folder, 'joints.json'), 'utf8'))))
        expect(vec3.distance(jointPosition(world, body.rig.names.indexOf(name)), place), name).toBeLessThan(0.005)
    })

    it("is moved by another humanoid's clips, the halves of its limbs too", async () => {
      const body = await readBody(path())
      const sample = await sampleCharacter()
      const { clips } = bindClips('pack.glb', sample.body.rig, buildMotions(sample.body.rig), body)
      const shares = Float64Array.from(body.rig.names, (name) => (/^DEF-(thigh|shin)\.L/.test(name) ? 0.25 : 0))
      expect(stillBones(body.rig, clips, shares)).toContainEqual([])
    })

    it('keeps a pelvis of another name above its spine', async () => {
      const given = rigInFile((await readBody(path())).rig)
      const { rig } = rehang({ ...given, names: given.names.map((name) => (name === 'DEF-spine' ? 'DEF-hips' : name)) })
      expect(rig.names[rig.parents[rig.names.indexOf('DEF-thigh.R')]]).toBe('DEF-hips')
    })

    it("is written with the file's own hierarchy", async () => {
      const { rig, mesh, materials } = await readBody(path())
      const written = await writeGlb({ rig, materials, meshes: [{ name: 'Body', mesh, skin: mesh.skin }] })
      expect(await parentsIn(written)).toEqual(await parentsIn(readFileSync(path())))
    })
  })
})

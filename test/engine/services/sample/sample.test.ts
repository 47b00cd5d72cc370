import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { frameTimes, samplePose } from '../../../../src/engine/core/geometry/clip'
import { boundsOf } from '../../../../src/engine/core/geometry/mesh'
import { poseMesh, skinMatrices } from '../../../../src/engine/core/geometry/rig'
import { adjacencyOf, piecesOf } from '../../../../src/engine/core/geometry/topology'
import { hashBytes } from '../../../../src/engine/io/files/hash'
import { openClipPack } from '../../../../src/engine/io/gltf/clip-pack'
import { readBody } from '../../../../src/engine/io/gltf/read-body'
import { writeSampleWorkspace } from '../../../../src/engine/services/sample/write-sample'
import type { Body } from '../../../../src/shared/model'
import { copyOfSample } from '../../../helpers/sample'
import { dataPath, hasSharedData } from '../../../helpers/shared-data'
import { tempFolder } from '../../../helpers/temp-folder'
import { validateGlb } from '../../../helpers/validate-glb'

describe('the mannequin', () => {
  let sample: Awaited<ReturnType<typeof copyOfSample>>
  let body: Body
  beforeAll(async () => {
    sample = await copyOfSample()
    body = await readBody(sample.bodyPath)
  })

  test('and its clip pack pass the validator', async () => {
    for (const path of [sample.bodyPath, sample.packPath]) expect(await validateGlb(readFileSync(path))).toEqual([])
  })

  test('is one closed surface, 1.77 m tall', () => {
    const { mesh } = body
    expect(new Set(adjacencyOf(mesh).faceCounts)).toEqual(new Set([2]))
    expect(piecesOf(mesh.indices, mesh.positions.length / 3).count).toBe(1)
    const { min, max } = boundsOf(mesh.positions)
    expect(min[2]).toBeCloseTo(0, 2)
    expect(max[2]).toBeCloseTo(1.77, 2)
  })

  test.skipIf(!hasSharedData)('has the bones and hierarchy of the 65-bone skeleton', async () => {
    const { rig } = await readBody(dataPath('anim', 'UAL1_Standard_65bone.glb'))
    const parentage = ({ joints, names, parents }) =>
      joints.map((node) => `${names[node]} < ${joints.includes(parents[node]) ? names[parents[node]] : ''}`).sort()
    expect(parentage(body.rig)).toEqual(parentage(rig))
  })

  test('keeps a foot on the floor in clips that loop', async () => {
    const pack = await openClipPack(sample.packPath)
    expect(pack.names).toEqual(['Idle_Loop', 'Walk_Loop', 'Dance_Loop'])
    for (const clip of (await pack.bind(pack.names, body)).clips) {
      const at = (seconds) => poseMesh(body.mesh, skinMatrices(body.rig, samplePose(body.rig, clip, seconds)))
      const start = at(0)
      expect(at(clip.seconds).every((value, i) => Math.abs(value - start[i]) < 1e-5)).toBe(true)
      for (const seconds of frameTimes(clip, 12)) {
        expect(Math.abs(boundsOf(at(seconds)).min[2]), `${clip.name} at ${seconds} s`).toBeLessThan(0.02)
      }
    }
  })
})

describe('writing the sample', () => {
  test('again keeps what the user changed, restores what is missing and renews what an older build wrote', async () => {
    const { workspace, config, bodyPath } = await copyOfSample()
    const recordPath = join(workspace, '.sample.json')
    const record = JSON.parse(readFileSync(recordPath, 'utf8'))
    const older = { ...record, hashes: { ...record.hashes, 'configs/skirt.json': hashBytes('older') } }
    writeFileSync(recordPath, JSON.stringify(older))
    writeFileSync(config('skirt'), 'older')
    writeFileSync(config('tshirt'), 'mine')
    rmSync(bodyPath)

    expect((await writeSampleWorkspace(workspace)).changed).toEqual([config('tshirt')])
    expect(readFileSync(config('tshirt'), 'utf8')).toBe('mine')
    expect(readFileSync(config('skirt'), 'utf8')).toContain('tartan')
    expect(existsSync(bodyPath)).toBe(true)
    expect(JSON.parse(readFileSync(recordPath, 'utf8')), 'the same bytes as the first time').toEqual(record)
  })

  test('refuses a folder that holds other work', async () => {
    const folder = tempFolder()
    mkdirSync(join(folder, 'configs'))
    await expect(writeSampleWorkspace(folder)).rejects.toThrow('Choose a new or empty folder')
    expect(readdirSync(folder)).toEqual(['configs'])
  })
})

/** Real Blenders to test against, a stand-in for one that misbehaves, and a workspace to run them in. */
import { execFile, spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { vi } from 'vitest'
import { readBody } from '../../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../../src/engine/io/gltf/read-skinned'
import { packageRoot } from '../../src/engine/package-paths'
import { runCli } from './cli'
import { fixtureWorkspace } from './fixture-files'
import { copyWritable, sharedPath } from './shared-data'
import { tempFolder } from './temp-folder'

// A test here starts Blender several times, which takes minutes on a busy machine.
vi.setConfig({ testTimeout: 600_000 })

export const canStandIn = process.platform !== 'win32'

function executable(text) {
  const path = join(tempFolder(), 'blender')
  writeFileSync(path, text, { mode: 0o755 })
  return path
}

/** The Blender on PATH, and the bpy module behind Blender's command line. */
export const BLENDERS = [
  ...(spawnSync('blender', ['--version']).status === 0 ? [{ name: 'Blender on PATH', blender: 'blender' }] : []),
  ...(process.env.GARMENT_TEST_BPY && canStandIn ? [{ name: 'bpy', blender: bpyAsBlender() }] : []),
]

function bpyAsBlender() {
  const shim = join(packageRoot, 'test', 'helpers', 'bpy_as_blender.py')
  return executable(`#!/bin/sh\nexec "${process.env.GARMENT_TEST_BPY}" "${shim}" "$@"\n`)
}

/** A "Blender" that runs JavaScript, which has `fs`, `join`, all its `args`, and `after(flag)`. */
export const standInBlender = (code) =>
  executable(`#!${process.execPath}
const fs = require('node:fs'), { join } = require('node:path'), args = process.argv.slice(2)
const after = (flag) => args[args.indexOf(flag) + 1]
if (args.includes('--version')) console.log('Blender 5.1.0')
else { ${code} }`)

/** Does what an artist would do in Blender's window. Gives what it printed. */
export async function inBlender(blender, code, values = {}) {
  const script = join(tempFolder(), 'script.py')
  const names = Object.entries(values).map(([name, value]) => `${name} = ${JSON.stringify(value)}`)
  writeFileSync(script, ['import bpy, numpy', 'numpy.bool = getattr(numpy, "bool_")', ...names, code].join('\n'))
  const args = ['--background', '--factory-startup', '--python-exit-code', '3', '--python', script]
  const { stdout } = await promisify(execFile)(blender, args).catch(({ stdout, stderr }) => {
    throw new Error(stdout + stderr)
  })
  return stdout
}

/** Gives the whole hem of the fixture skirt to the left thigh, and saves with the rig posed. */
export const paintHem = (blender, path) =>
  inBlender(
    blender,
    `bpy.ops.wm.open_mainfile(filepath=path)
skirt = bpy.data.objects["GARM_Skirt"]
hem = [vertex.index for vertex in skirt.data.vertices if vertex.co.z < 0.6]
for group in skirt.vertex_groups:
    group.remove(hem)
skirt.vertex_groups["ThighL"].add(hem, 0.5, "REPLACE")
skirt.vertex_groups.new(name="Mask").add(hem, 1, "REPLACE")
bpy.data.objects["RIG"].pose.bones["ThighL"].rotation_quaternion = (0.9, 0.4, 0, 0)
print("OBJECTS", sorted(bpy.data.objects.keys()))
bpy.ops.wm.save_mainfile()`,
    { path },
  )

/** The fixture workspace, with the CLI bound to it and to one Blender. */
export async function blenderWorkspace(blender, options = {}) {
  const fixture = await fixtureWorkspace({ ...options, config: { skin: { repair: false }, ...options.config } })
  const env = { BLENDER: blender, GARMENT_USER_DATA: tempFolder() }
  const glbPath = join(fixture.workspace, 'out', 'Female_Test_Legs.glb')
  async function exported() {
    const body = await readBody(fixture.bodyPath)
    return { rig: body.rig, ...(await readSkinnedGarment(glbPath, body)) }
  }
  return {
    ...fixture,
    env,
    glbPath,
    exported,
    cli: (...args) => runCli(args, { env }),
    garment: (command, ...args) => runCli([command, fixture.configPath, ...args], { env }),
    /** Whether `paintHem`'s weights are in the shipped GLB, on a hem that has not moved with the pose. */
    async hasPaintedHem() {
      const { rig, parts } = await exported()
      const { mesh, skin } = parts[0]
      const hem = [...Array(mesh.positions.length / 3).keys()].filter((vertex) => mesh.positions[vertex * 3 + 2] < 0.6)
      const isPainted = (vertex) => rig.names[skin.joints[vertex * 4]] === 'ThighL' && skin.weights[vertex * 4] === 1
      return hem.length === 24 && hem.every(isPainted)
    },
    changeConfig(change) {
      const config = JSON.parse(readFileSync(fixture.configPath, 'utf8'))
      change(config)
      writeFileSync(fixture.configPath, JSON.stringify(config))
    },
  }
}

export const hasBaseline = existsSync(sharedPath('baseline'))

/** A workspace whose own scripts are the Blender baseline's. */
export async function baselineWorkspace(blender) {
  const penetration = { max_verts: 100, depth_mm: 1, anim_pack: ['anim/UAL1.glb'] }
  const config = { parts: { Skirt: { slot: 'Legs', tris: 1000, wind: 3 } }, expect: { penetration } }
  const studio = await blenderWorkspace(blender, { config })
  copyWritable(sharedPath('baseline'), studio.workspace)
  function patch(script, from, to) {
    const path = join(studio.workspace, script)
    writeFileSync(path, readFileSync(path, 'utf8').replace(from, to))
  }
  // Its workaround for NumPy 1.24 breaks NumPy 2, and by default Blender 3.4 would turn the fixture's bones.
  patch('common.py', 'numpy.bool = bool', 'numpy.bool = numpy.bool_')
  patch('garment_pipeline.py', 'filepath=config["body"]', 'filepath=config["body"], bone_heuristic="BLENDER"')
  return studio
}

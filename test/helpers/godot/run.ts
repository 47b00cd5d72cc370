/** Runs GDScript in real Godot, in a project that has the add-on. Tests skip where `hasGodot` is false. */
import assert from 'node:assert'
import { execFile, spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { packageRoot, resourcePath } from '../../../src/engine/package-paths'

/** Takes a project's folder, a folder for the files that it prints, and `--draw`. It needs Chromium. */
export const GODOT_RUNNER =
  process.env.GARMENT_TEST_GODOT_RUNNER ?? join(packageRoot, '..', 'shared', 'tools', 'run-godot.mjs')
/** A program to name in `GODOT`. It needs `GODOT_RUNNER` in the variable GARMENT_TEST_GODOT_RUNNER. */
export const GODOT_PROGRAM = join(packageRoot, 'test', 'helpers', 'godot', 'as-program.mjs')
export const hasGodot = existsSync(GODOT_RUNNER) && spawnSync('sh', ['-c', 'command -v chromium']).status === 0

const SCENE = `[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node3D"]
script = ExtResource("1")
`
const PROJECT = `config_version=5
[application]
run/main_scene="res://main.tscn"
[rendering]
renderer/rendering_method="gl_compatibility"
`

/**
 * The web runtime prints this once after loading some GLBs, and goes on. It does so with no driver on any mesh, and not
 * for the same files under another script. Its cause is not known.
 */
const STRAY_ERROR = 'Condition "slot >= slot_max" is true'

export interface GodotRun {
  /** The main scene's script, which extends Node3D and must call `get_tree().quit(0)`. */
  script: string
  /** By their paths under `res://`. */
  files?: Record<string, string | Uint8Array>
  /** More sections for project.godot. */
  settings?: string
  draw?: boolean
  /** Errors that Godot prints fail the run, unless they match this. */
  allowErrors?: RegExp
}

/** A printed line `FILE name base64` can be read with `file(name)`, and `RESULT json` becomes `result`. */
export async function runInGodot({ script, files = {}, settings = '', draw = false, allowErrors }: GodotRun) {
  const folder = mkdtempSync(join(tmpdir(), 'godot-run-'))
  const [project, out] = [join(folder, 'project'), join(folder, 'out')]
  try {
    cpSync(resourcePath('godot'), project, { recursive: true })
    const all = { 'project.godot': PROJECT + settings, 'main.tscn': SCENE, 'main.gd': script, ...files }
    for (const [name, content] of Object.entries(all)) {
      mkdirSync(dirname(join(project, name)), { recursive: true })
      writeFileSync(join(project, name), content)
    }
    mkdirSync(out)
    const running = promisify(execFile)(process.execPath, [GODOT_RUNNER, project, out, ...(draw ? ['--draw'] : [])])
    // After a script error Godot never quits, so the run is ended as soon as the error's lines have arrived.
    running.child.stderr?.on('data', (text) => {
      if (/SCRIPT ERROR|Failed to load script/.test(text)) setTimeout(() => running.child.kill(), 1000).unref()
    })
    const { stdout, stderr } = await running
    const errors = stderr.split('\n').filter((line) => /ERROR/.test(line) && !line.includes(STRAY_ERROR))
    if (errors.some((line) => !allowErrors?.test(line))) throw new Error(`Godot printed errors:\n${stderr}`)
    const printed = new Map(readdirSync(out).map((name) => [name, readFileSync(join(out, name))]))
    const file = (name: string) => printed.get(name) ?? assert.fail(`Godot printed no file ${name}.`)
    return { stdout, errors, file, result: JSON.parse(/^RESULT (.*)$/m.exec(stdout)?.[1] ?? 'null') }
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

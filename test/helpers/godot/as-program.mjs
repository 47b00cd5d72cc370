#!/usr/bin/env node
// Gives the real Godot of the tests a desktop Godot's command line. That Godot runs in a browser, with a file system of
// its own, so the test bed's files are carried in and out. It has no editor, so imports go to the stand-in.
import { spawnSync } from 'node:child_process'
import { copyFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

const args = process.argv.slice(2)
const jobPath = process.env.GARMENT_TEST_BED_JOB

function runScene() {
  // A project directly in the temporary folder would be found as the game beside other tests' workspaces.
  const folder = mkdtempSync(join(tmpdir(), 'godot-game-'))
  const project = join(folder, 'project')
  const isOwn = (path) => !/\.import$|\/\.(godot|game-cli)$/.test(path)
  cpSync(args[args.indexOf('--path') + 1], project, { recursive: true, filter: isOwn })
  const { body, garments } = JSON.parse(readFileSync(jobPath, 'utf8'))
  const carried = [jobPath, body, ...garments].filter((path) => !path.startsWith('res://'))
  for (const [index, path] of carried.entries()) copyFileSync(path, join(project, `carried-${index}`))
  writeFileSync(join(project, 'carried.json'), JSON.stringify(carried))
  copyFileSync(new URL('carry-files.gd', import.meta.url), join(project, 'carry-files.gd'))
  const settings = `config_version=5
[application]
run/main_scene="${args.at(-1)}"
[autoload]
CarryFiles="res://carry-files.gd"
[rendering]
renderer/rendering_method="gl_compatibility"
`
  writeFileSync(join(project, 'project.godot'), settings)
  const runner = process.env.GARMENT_TEST_GODOT_RUNNER
  const { status } = spawnSync(process.execPath, [runner, project, dirname(jobPath), '--draw'], { stdio: 'inherit' })
  rmSync(folder, { recursive: true })
  process.exitCode = status ?? 1
}

if (args[0] === '--version') console.log('4.6.stable.official.89cea1439')
else if (jobPath) runScene()
else await import('../stand-ins/godot.mjs')

#!/usr/bin/env node
// Stands in for Godot 4's headless import. A project's godot.behaviour file names a way to misbehave.
import { createHash } from 'node:crypto'
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'

const args = process.argv.slice(2)
const md5 = (data) => createHash('md5').update(data).digest('hex')
const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '')

function importAsset(file, how) {
  const res = `res://${file}`
  const base = `.godot/imported/${basename(file)}-${md5(res)}`
  const sidecar = read(`${file}.import`)
  if (/valid=false|importer="keep"/.test(sidecar) || existsSync(`${base}.md5`)) return
  const scene = how === 'empty-output' ? '' : `scene of ${md5(readFileSync(file))}`
  const remap = how === 'invalid' ? 'valid=false' : `path="res://${base}.scn"`
  const deps = `source_file="${res}"\ndest_files=["res://${base}.scn",\n]`
  writeFileSync(`${file}.import`, `[remap]\n\nimporter="scene"\nuid="uid://abc"\n${remap}\n\n[deps]\n\n${deps}\n`)
  writeFileSync(`${base}.scn`, how === 'wrong-output' ? 'something else' : scene)
  const source = md5(how === 'old-source' ? 'old' : readFileSync(file))
  writeFileSync(`${base}.md5`, `source_md5="${source}"\ndest_md5="${md5(scene)}"\n`)
  if (how === 'logged-error') console.error(`ERROR: Error importing '${res}'.`)
}

function importProject() {
  process.chdir(args[args.indexOf('--path') + 1])
  const isFirst = !existsSync('godot.calls')
  appendFileSync('godot.calls', `${args.join('\t')}\n`)
  const how = read('godot.behaviour')
  if (how === 'hang') return setInterval(() => {}, 1000)
  if (how === 'crash') return process.kill(process.pid, 'SIGKILL')
  if (how === 'exit-1') process.exit(1)
  if (how === 'nothing' || (how === 'cold' && isFirst)) return
  if (how === 'noisy') console.error('ERROR: An add-on could not be loaded.')
  mkdirSync('.godot/imported', { recursive: true })
  for (const file of readdirSync('.', { recursive: true })) if (file.endsWith('.glb')) importAsset(file, how)
}

if (args[0] === '--version') console.log('4.3.stable.mono.official.77dcf97d8')
else if (args[0] === '--help') console.log('  --import  Starts the editor, waits for the import and quits.')
else importProject()

/** A stand-in for Marvelous Designer under real Python, and snapshots whose true heights are known. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { onTestFinished } from 'vitest'
import { findPython } from '../../src/engine/adapters/discovery/find-tools'
import { encodePng } from '../../src/engine/core/image/image'
import { drawScene } from '../../src/engine/core/render/draw'
import { buildMannequin } from '../../src/engine/services/sample/mannequin'
import { fixtureSkirt } from './fixture'
import { tempFolder } from './temp-folder'

export const python = await findPython()
export const mannequin = await buildMannequin()
export const RED = [173, 37, 39]
const SKIN = [214, 168, 138]

/** A front view of cloths, each `[mesh, colour]`, on a body. */
export function frontView({ cloths = [[fixtureSkirt(), RED]], body = mannequin, camera = {}, ...options } = {}) {
  const objects = [...(body ? [[body.mesh, SKIN]] : []), ...cloths].map(([mesh, color]) => ({ mesh, color }))
  const scene = { objects, camera: { target: [0, 0, 0.9], from: [0, -1, 0], height: 2.1, ...camera } }
  return drawScene(scene, { width: 560, height: 600, ...options })
}

export async function writePng(image, path = join(tempFolder(), 'snapshot.png')) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, await encodePng(await image))
  return path
}

/** It ends with the test. `state()`, `set(changes)` and `click(script)` each give its state. */
export async function startMd() {
  const child = spawn(python.path, ['-B', join(import.meta.dirname, 'md', 'stand_in_md.py')], {
    stdio: ['pipe', 'pipe', 'ignore'],
  })
  const exited = once(child, 'exit')
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  async function tell(command) {
    child.stdin.write(`${JSON.stringify(command)}\n`)
    return JSON.parse((await answers.next()).value)
  }
  const stop = async () => void (await Promise.all([child.kill(), exited]))
  onTestFinished(stop)
  return { state: () => tell({}), set: (set) => tell({ set }), click: (click) => tell({ click }), stop }
}

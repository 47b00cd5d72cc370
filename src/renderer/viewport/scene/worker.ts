/**
 * The drawing thread. three.js, shader compiling, texture decoding and picking all stay off the interface's thread,
 * which matters most where there is no GPU. It draws only after a change, and then only the latest state.
 */
import { toProblem } from '../../../shared/errors'
import type { FromScene, SceneState, ToScene } from './protocol'
import { Studio } from './studio'

const post = (message: FromScene): void => self.postMessage(message)
const fail = (error: unknown): void => post({ type: 'failed', message: toProblem(error).message })

let studio: Studio | undefined
let state: SceneState = {}
let serial = 0
let drawing = false

function drawSoon(): void {
  if (drawing || !studio) return
  drawing = true
  requestAnimationFrame(async () => {
    const drawn = serial
    const hasModel = Boolean(state.body ?? state.garment)
    await studio?.show(state).catch(fail)
    drawing = false
    post({ type: 'drawn', serial: drawn, hasModel })
    if (drawn !== serial) drawSoon()
  })
}

function start(canvas: OffscreenCanvas): void {
  try {
    studio = new Studio(canvas)
    canvas.addEventListener('webglcontextrestored', drawSoon)
  } catch (error) {
    fail(error)
  }
}

self.addEventListener('message', ({ data }: MessageEvent<ToScene>) => {
  if (data.type === 'start') start(data.canvas)
  else if (data.type === 'change') {
    state = { ...state, ...data.changes }
    serial = data.serial
    drawSoon()
  } else {
    const island = studio?.pickIsland(data.x, data.y)
    if (island !== undefined) post({ type: 'picked', island })
  }
})

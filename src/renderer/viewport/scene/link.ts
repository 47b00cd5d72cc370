import type { FromScene, SceneState, ToScene } from './protocol'

/** The page's end of a drawing thread, with the canvas that it draws on. */
export class SceneLink {
  readonly canvas = document.createElement('canvas')
  private readonly worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
  private sent: SceneState = {}
  private serial = 0
  /** The change that brought a garment where there was none. Until it is drawn, the body stands bare. */
  private dressedAt = 0

  /** The canvas has `data-drawn` while it shows the latest state, and `data-started` once it shows the meshes. */
  constructor(listener: (message: FromScene) => void) {
    this.worker.addEventListener('message', ({ data }: MessageEvent<FromScene>) => {
      if (data.type !== 'drawn') return listener(data)
      this.canvas.toggleAttribute('data-drawn', data.serial === this.serial)
      this.canvas.toggleAttribute('data-started', data.hasModel && data.serial >= this.dressedAt)
    })
    this.worker.addEventListener('error', ({ message = 'its thread stopped' }) => listener({ type: 'failed', message }))
    const canvas = this.canvas.transferControlToOffscreen()
    this.post({ type: 'start', canvas }, [canvas])
  }

  /** Sends what differs from last time. */
  show(state: SceneState): void {
    const keys = Object.keys({ ...this.sent, ...state }) as (keyof SceneState)[]
    const changed = keys.filter((key) => state[key] !== this.sent[key])
    if (changed.length === 0) return
    if (state.garment && !this.sent.garment) {
      this.dressedAt = this.serial + 1
      this.canvas.removeAttribute('data-started')
    }
    this.sent = state
    this.canvas.removeAttribute('data-drawn')
    this.post({
      type: 'change',
      serial: ++this.serial,
      changes: Object.fromEntries(changed.map((key) => [key, state[key]])),
    })
  }

  /** Asks for the island under a point of the window. */
  pick(clientX: number, clientY: number): void {
    const { left, top, width, height } = this.canvas.getBoundingClientRect()
    this.post({ type: 'pick', x: (2 * (clientX - left)) / width - 1, y: 1 - (2 * (clientY - top)) / height })
  }

  close(): void {
    this.worker.terminate()
    this.canvas.remove()
  }

  private post(message: ToScene, transfer: Transferable[] = []): void {
    this.worker.postMessage(message, transfer)
  }
}

import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { CHANNELS } from '../shared/api/channels'
import type { Transport } from '../shared/api/define'

const transport: Transport = {
  call: (area, method, input) => ipcRenderer.invoke(CHANNELS.call, { area, method, input }),
  listen: (listener) => void ipcRenderer.on(CHANNELS.event, (_sender, event) => listener(event)),
}

/** Only a file that the user really dropped has a path, so the page cannot use this to widen its own reach. */
async function admitDropped(file: File): Promise<string> {
  const path = webUtils.getPathForFile(file)
  if (path) await ipcRenderer.invoke(CHANNELS.drop, path)
  return path
}

contextBridge.exposeInMainWorld('garment', { ...transport, admitDropped })

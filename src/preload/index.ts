import { contextBridge } from 'electron'

contextBridge.exposeInMainWorld('garment', {})

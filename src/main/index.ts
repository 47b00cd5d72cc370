import { app, BrowserWindow } from 'electron'
import { builtPath } from '../engine/package-paths'

void app.whenReady().then(() => new BrowserWindow().loadFile(builtPath('renderer', 'index.html')))

import * as z from 'zod'
import { defineArea, nothing, pathText, takes } from './define'

export interface WorkspaceInfo {
  folder: string
  name: string
}

export const workspaceApi = defineArea('workspace', {
  current: takes(nothing).returns<WorkspaceInfo | undefined>(),
  /** Asks for an existing folder. */
  choose: takes(nothing).returns(),
  /** Asks for a folder and lays a workspace out in it. */
  create: takes(nothing).returns(),
  openSample: takes(nothing).returns(),
  openRecent: takes(z.object({ folder: pathText })).returns(),
  forgetRecent: takes(z.object({ folder: pathText })).returns(),
  close: takes(nothing).returns(),
}).emits<{ opened: WorkspaceInfo | undefined }>()

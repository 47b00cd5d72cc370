import type { ToolStatus } from '../tools'
import { defineArea, nothing, takes } from './define'

export const toolsApi = defineArea('tools', {
  /** What the latest search found; nothing until the first has ended. */
  latest: takes(nothing).returns<ToolStatus[] | undefined>(),
  /** For when a tool has been installed since. */
  searchAgain: takes(nothing).returns(),
}).emits<{ found: ToolStatus[] }>()

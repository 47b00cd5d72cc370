import type { ToolStatus } from '../tools'
import { defineArea, nothing, takes } from './define'

export const toolsApi = defineArea('tools', {
  /** What the latest search found; nothing until the first has ended. */
  latest: takes(nothing).returns<ToolStatus[] | undefined>(),
  /** Searches for the tools again, as after one has been installed. */
  searchAgain: takes(nothing).returns(),
}).emits<{ found: ToolStatus[] }>()

import * as z from 'zod'
import type { Problem } from '../errors'
import { type Settings, THEMES, TOOL_PATHS } from '../settings'
import { defineArea, nothing, takes } from './define'

const tool = z.object({ tool: z.enum(TOOL_PATHS) })

export const settingsApi = defineArea('settings', {
  /** With a `problem`, the file could not be read and the settings are the defaults. */
  load: takes(nothing).returns<{
    settings: Settings
    layout: Record<string, unknown>
    locale?: string
    problem?: Problem
  }>(),
  update: takes(
    z.strictObject({
      theme: z.enum(THEMES).optional(),
      autoRerun: z.boolean().optional(),
      signerName: z.string().max(200).optional(),
      mdBridgePort: z.number().int().min(1).max(65_535).optional(),
    }),
  ).returns(),
  /**
   * Lets the user choose a tool in the file dialog. That is the only way to name a program, so the page can never
   * choose what gets run.
   */
  chooseTool: takes(tool).returns(),
  clearTool: takes(tool).returns(),
  rememberLayout: takes(z.object({ key: z.string().max(200), value: z.json() })).returns(),
}).emits<{ changed: Settings }>()

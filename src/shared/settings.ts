import * as z from 'zod'

export const THEMES = ['system', 'dark', 'light'] as const
export type Theme = (typeof THEMES)[number]

/** Programs and folders that are looked for automatically unless the settings name them. */
export const TOOL_PATHS = ['blender', 'game', 'godot', 'gitBash', 'python'] as const
export type ToolPathId = (typeof TOOL_PATHS)[number]

export const settingsSchema = z.object({
  theme: z.enum(THEMES).default('system'),
  /** Runs light QC on the selected garment whenever one of its inputs changes. */
  autoRerun: z.boolean().default(false),
  /** The name on sign-offs. If absent, it is the user account's name. */
  signerName: z.string().max(200).optional(),
  tools: z.partialRecord(z.enum(TOOL_PATHS), z.string()).default({}),
  /** The loopback port of the Marvelous Designer bridge. */
  mdBridgePort: z.number().int().min(1).max(65_535).optional(),
  /** The workspaces that were opened recently, newest first. */
  recentWorkspaces: z.array(z.string()).default([]),
})
export type Settings = z.infer<typeof settingsSchema>

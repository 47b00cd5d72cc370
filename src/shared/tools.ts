/** The programs and folders that some features need, as `garment doctor` and the status strip describe them. */
import type { ToolPathId } from './settings'

export type ProgramId = Exclude<ToolPathId, 'game'>

export interface ToolAbout {
  name: string
  unlocks: string
  howToGet: string
  /** The environment variable and the option that can also name it. */
  otherWays?: string
}

export interface ToolStatus extends ToolAbout {
  id: string
  /**
   * An `unusable` tool is one that the user named and that does not work, which is an error. A `missing` one is not.
   */
  state: 'found' | 'missing' | 'unusable'
  path?: string
  version?: string
  /** What named it: an option, a variable or the settings. */
  source?: string
  /** What is wrong with it, or what else is worth knowing. */
  detail?: string
}

export const TOOLS: Record<ToolPathId, ToolAbout> = {
  blender: {
    name: 'Blender',
    unlocks: "FBX and .blend files, hand edits, and the studio's own scripts.",
    howToGet: 'Install it from blender.org, not the Microsoft Store, or name it in the settings.',
    otherWays: 'BLENDER or --blender',
  },
  game: {
    name: 'Game repo',
    unlocks: "Importing and checking garments in the game, their catalogue lines, and the game's clips.",
    howToGet: 'Name the folder that holds project.godot in the settings.',
    otherWays: 'GARMENT_GAME or --game',
  },
  godot: {
    name: 'Godot',
    unlocks: 'Importing and checking in a game that has no scripts of its own for that.',
    howToGet: 'Unpack 4.3 or later from godotengine.org (the .NET build for a C# game), and name it in the settings.',
    otherWays: 'GODOT',
  },
  gitBash: {
    name: 'Bash',
    unlocks: "The game's own import and verify scripts.",
    howToGet:
      "On Windows, install Git for Windows from git-scm.com, or name its bash.exe in the settings. WSL's will not do.",
  },
  python: {
    name: 'Python',
    unlocks: "The studio's own gates and Marvelous Designer scripts.",
    howToGet: 'Install Python 3 from python.org, or name it in the settings.',
  },
}

/** The programs and folders that some features need, as `garment doctor` and the status strip describe them. */
import type { ToolPathId } from './settings'

export type ProgramId = Exclude<ToolPathId, 'game'>

export interface ToolAbout {
  name: string
  unlocks: string
  howToGet: string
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
    unlocks: "Baking, FBX and .blend files, hand edits, and the studio's own scripts.",
    howToGet: 'Install it from blender.org, not the Microsoft Store, or name it in the settings, BLENDER or --blender.',
  },
  game: {
    name: 'Game repo',
    unlocks: "Import and verify, the res:// paths of register, and the game's clip packs.",
    howToGet: 'Name the folder that holds project.godot in the settings, GARMENT_GAME or --game.',
  },
  godot: {
    name: 'Godot',
    unlocks: 'Import into a Godot project that has no tools/targeted_reimport.sh.',
    howToGet:
      'Unpack 4.3 or later from godotengine.org (the .NET build for a C# game), and name it in the settings or GODOT.',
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

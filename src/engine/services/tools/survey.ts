/** Everything that `garment doctor` and the status strip show. */
import { join } from 'node:path'
import { toProblem } from '../../../shared/errors'
import type { ToolPathId } from '../../../shared/settings'
import { TOOLS, type ToolStatus } from '../../../shared/tools'
import { BASH } from '../../adapters/discovery/bash'
import { BLENDER } from '../../adapters/discovery/blender'
import { GODOT } from '../../adapters/discovery/godot'
import { locate, type Program } from '../../adapters/discovery/locate'
import { forgetAnswers } from '../../adapters/discovery/machine'
import { PYTHON } from '../../adapters/discovery/python'
import { exportedGarments } from '../../adapters/godot/neighbours'
import { SCRIPTS, scriptOf } from '../../adapters/godot/project'
import { findGameDir, isGodotProject } from '../../project/config/game-dir'
import { isFolder } from '../../project/config/workspace'
import { settingsStore } from '../../project/settings/settings'

export interface SurveyRequest {
  workspace?: string
  blender?: string
  gameDir?: string
}

type Finding = Omit<ToolStatus, 'id' | keyof (typeof TOOLS)['game']>

/** A tool that is no program on disk, such as a bridge, joins by exporting `status` from `adapters/<name>/status.ts`. */
const others = import.meta.glob<{ status(): Promise<ToolStatus> }>('../../adapters/*/status.ts')

/** The tools that the settings can name. It never rejects: a fault is that tool's state. */
export function surveyTools({ blender, ...request }: SurveyRequest): Promise<ToolStatus[]> {
  forgetAnswers()
  const described = async (id: ToolPathId, finding: Promise<Finding>): Promise<ToolStatus> => ({
    id,
    ...TOOLS[id],
    ...(await finding.catch(
      (error): Finding => ({ state: 'unusable', path: toProblem(error).file, detail: toProblem(error).message }),
    )),
  })
  return Promise.all([
    described('blender', findProgram(BLENDER, blender)),
    described('game', findGame(request)),
    ...[GODOT, BASH, PYTHON].map((program) => described(program.id, findProgram(program))),
  ])
}

export function surveyOthers(): Promise<ToolStatus[]> {
  return Promise.all(Object.values(others).map(async (load) => (await load()).status()))
}

async function findProgram(program: Program, explicit?: string): Promise<Finding> {
  const { tool, source, problem } = await locate(program, { explicit })
  return { ...tool, source, detail: problem, state: tool ? 'found' : source ? 'unusable' : 'missing' }
}

async function findGame({ workspace, gameDir }: SurveyRequest): Promise<Finding> {
  const chosen = (await settingsStore.read()).tools.game
  const source =
    (gameDir && '--game') || (process.env.GARMENT_GAME && 'GARMENT_GAME') || (chosen && 'the settings') || undefined
  const path = source
    ? await findGameDir({ workspace: workspace ?? '.', gameDir })
    : workspace && (await gameOfWorkspace(workspace))
  if (!path) return { state: 'missing' }
  const lacking = (['import', 'verify'] as const).filter((stage) => !scriptOf(path, stage))
  if (!isGodotProject(path) && lacking.length > 0)
    return { state: 'unusable', path, source, detail: `There is no project.godot in ${path}.` }
  const without = {
    import: 'import runs Godot itself',
    verify: 'verify needs Godot and the add-on (garment godot install)',
  }
  const detail = lacking.map((stage) => `It has no ${SCRIPTS[stage]}, so ${without[stage]}.`).join(' ')
  return { state: 'found', path, source, detail: detail || 'It has its own import and verify scripts.' }
}

/** The game that the workspace's garments would find: above an output folder, or beside the repo. */
async function gameOfWorkspace(workspace: string): Promise<string | undefined> {
  const garments = isFolder(join(workspace, 'configs')) ? await exportedGarments(workspace) : []
  for (const outDir of new Set([...garments.map((garment) => garment.export.out_dir), undefined])) {
    const found = await findGameDir({ workspace, outDir })
    if (found) return found
  }
  return undefined
}

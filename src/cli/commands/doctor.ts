import { join, resolve } from 'node:path'
import type { Command } from 'commander'
import { findAbove } from '../../engine/io/files/find-above'
import type { ToolStatus } from '../../shared/tools'
import { gameOption, workspaceOption } from '../options'
import { plain, printJson, terminal } from '../print'

interface DoctorOptions {
  blender?: string
  game?: string
  workspace?: string
  json?: boolean
}

export function register(program: Command): void {
  program
    .command('doctor')
    .description('show which outside tools were found, and what the missing ones would unlock')
    .option('--blender <path>', "Blender's executable (default: BLENDER, or found)")
    .addOption(gameOption())
    .addOption(workspaceOption())
    .option('--json', 'print the tools as JSON')
    .action(async ({ blender, game, workspace, json }: DoctorOptions) => {
      const [{ surveyOthers, surveyTools }, { isFolder }] = await Promise.all([
        import('../../engine/services/tools/survey'),
        import('../../engine/project/config/workspace'),
      ])
      const around = findAbove(process.cwd(), (folder) => isFolder(join(folder, 'configs')))
      const request = { blender, gameDir: game, workspace: resolve(workspace ?? around ?? '.') }
      const tools = (await Promise.all([surveyTools(request), surveyOthers()])).flat()
      if (json) return printJson({ tools })
      terminal.line('The stages from census to export need none of these tools.\n')
      const width = Math.max(...tools.map(({ name }) => name.length)) + 2
      for (const tool of tools)
        for (const [index, line] of linesOf(tool).entries())
          terminal.line(plain((index === 0 ? tool.name : '').padEnd(width) + line))
    })
}

function linesOf({ state, version, path, source, detail, unlocks, howToGet, otherWays }: ToolStatus): string[] {
  const facts = [state.padEnd(8), version, path, source && `(from ${source})`].filter(Boolean).join(' ').trimEnd()
  const advice =
    state === 'found'
      ? []
      : [`Unlocks: ${unlocks}`, `To get it: ${howToGet}${otherWays ? ` ${otherWays} can name it too.` : ''}`]
  return [facts, ...(detail ? [detail] : []), ...advice]
}

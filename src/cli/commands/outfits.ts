import type { Command } from 'commander'
import { workspaceAround } from '../../engine/project/config/workspace'
import { describeProblem, toProblem } from '../../shared/errors'
import { EXIT } from '../../shared/events'
import { describePair } from '../../shared/outfit'
import { interruptSignal } from '../interrupt'
import { workspaceOption } from '../options'
import { plain, printJson, terminal } from '../print'
import { sharedWorker } from '../shared-worker'

export function register(program: Command): void {
  program
    .command('outfits')
    .description("say which of the workspace's exported tops clear which bottoms")
    .addOption(workspaceOption())
    .option('--json', 'print JSON, a pair a line')
    .action(listPairs)
}

async function listPairs(options: { workspace?: string; json?: boolean }): Promise<void> {
  const workspace = workspaceAround(options.workspace ?? process.cwd(), !options.workspace)
  const service = sharedWorker().service('outfitPairs')
  const hooks = { signal: interruptSignal() }
  const groups = await service.outfitPieces({ workspace }, hooks)
  if (groups.length === 0 && !options.json)
    terminal.line('No body here has both an exported top and an exported bottom.')
  for (const { body, tops, bottoms } of groups) {
    if (!options.json) terminal.line(plain(body))
    for (const [top, bottom] of tops.flatMap((top) => bottoms.map((bottom) => [top, bottom]))) {
      const request = { workspace, configPath: top.configPath, innerPath: bottom.configPath }
      const result = await service.checkPair(request, hooks).catch(toProblem)
      hooks.signal.throwIfAborted()
      if ('message' in result) process.exitCode = EXIT.error
      const stale = top.isStale || bottom.isStale
      const text = 'message' in result ? describeProblem(result) : describePair(result)
      if (options.json)
        printJson({
          body,
          top: top.configPath,
          bottom: bottom.configPath,
          stale,
          ...('message' in result ? { problem: result } : result),
        })
      else terminal.line(plain(`  ${top.name} over ${bottom.name}: ${text}${stale ? ' (from stale files)' : ''}`))
    }
  }
}

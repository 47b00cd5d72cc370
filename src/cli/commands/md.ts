import type { Command } from 'commander'
import { MD_STAGES, type MdStage } from '../../shared/md-bridge'
import { interruptSignal } from '../interrupt'
import { oneOf, workspaceOption } from '../options'
import { plain, printJson, printWarning, shortPath, terminal } from '../print'
import { sharedWorker } from '../shared-worker'

interface Options {
  workspace?: string
  json?: boolean
}

export function register(program: Command): void {
  const md = program.command('md').description('set up and test the bridge into Marvelous Designer')
  md.command('install')
    .description("install the bridge plug-in and add it to Marvelous Designer's menu")
    .option('--json', 'print the outcome as JSON')
    .action(install)
  md.command('ping')
    .description('say whether the bridge is ready (exit 0), or busy or not running (exit 3)')
    .option('--workspace <dir>', "ask this workspace's tools/md_bridge.py, if its repo has one")
    .option('--json', 'print the state as JSON')
    .action(ping)
  md.command('script')
    .description('write work/<name>/md_script.py without running it, and print its timeout hint')
    .argument('<config>', "the garment's config")
    .option('--stage <stage>', `${MD_STAGES.join(', ')} or all`, oneOf([...MD_STAGES, 'all']), 'all')
    .addOption(workspaceOption())
    .option('--json', 'print the path and the hint as JSON')
    .action(script)
}

async function install({ json }: Options): Promise<void> {
  const installation = await (await import('../../engine/adapters/md/install')).installPlugin()
  if (json) return printJson(installation)
  terminal.line(`The plug-in is at ${plain(installation.scriptPath)}`)
  terminal.line(plain(installation.instruction))
}

async function ping({ workspace, json }: Options): Promise<void> {
  const { bridgeStatus } = await import('../../engine/adapters/md/choose-bridge')
  const status = await bridgeStatus(workspace, interruptSignal())
  const { detail, instruction, mdVersion, pluginVersion } = status
  const versions = pluginVersion && `(MD ${mdVersion}, plug-in ${pluginVersion})`
  if (json) printJson(status)
  else terminal.line(plain([detail, instruction, versions].filter(Boolean).join(' ')))
  if (status.state !== 'ready') process.exitCode = 3
}

async function script(configPath: string, options: Options & { stage: MdStage | 'all' }): Promise<void> {
  const request = { configPath, stage: options.stage, workspace: options.workspace }
  const hooks = { signal: interruptSignal(), emit: printWarning }
  const written = await sharedWorker().service('mdScript').writeScript(request, hooks)
  if (options.json) printJson(written)
  else terminal.line(`${shortPath(written.path)} (allow it ${written.timeout_s} s)`)
}

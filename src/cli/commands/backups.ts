import type { Command } from 'commander'
import { workspaceOption } from '../options'
import { printJson, shortPath, terminal } from '../print'

interface BackupsOptions {
  restore?: string
  workspace?: string
  json?: boolean
}

export function register(program: Command): void {
  program
    .command('backups')
    .description("list the copies kept of files that a garment's runs replaced, or put one back")
    .argument('<config>', "the garment's config file")
    .option('--restore <id>', 'put this copy back where it came from')
    .addOption(workspaceOption())
    .option('--json', 'print JSON')
    .action(async (configPath: string, { restore, workspace, json }: BackupsOptions) => {
      if (restore) {
        const { restoreBackup } = await import('../../engine/pipeline/signoff/restore')
        const [path] = await restoreBackup({ configPath, workspace }, restore)
        return json ? printJson({ restored: path }) : terminal.line(`Restored ${shortPath(path)}`)
      }
      const { resolveConfig } = await import('../../engine/project/config/resolve')
      const { listBackups } = await import('../../engine/project/work/backups')
      const backups = listBackups((await resolveConfig({ configPath, workspace })).workDir)
      if (json) return printJson(backups)
      if (backups.length === 0) terminal.line('No copies have been kept for this garment.')
      for (const { id, keptAt, reason, path } of backups)
        terminal.line(`${id}  ${keptAt.slice(0, 19)}Z  ${reason.padEnd(10)}  ${shortPath(path)}`)
    })
}

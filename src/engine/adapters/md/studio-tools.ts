/** Where a studio keeps its own Marvelous Designer tools. */
import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { backendOf, isOurForm, type MdConfig, TEMPLATE_NAMES } from '../../../shared/config/md'
import { InputError } from '../../../shared/errors'

export interface StudioTool {
  repo: string
  path: string
}

/**
 * Finds one of the studio's tools. Its repo is the workspace's parent, as with `clothing/`, or the workspace itself.
 */
function studioTool(workspace: string, ...segments: string[]): StudioTool | undefined {
  return [dirname(resolve(workspace)), resolve(workspace)]
    .map((repo) => ({ repo, path: join(repo, 'tools', ...segments) }))
    .find(({ path }) => existsSync(path))
}

export function studioBridgeTool(workspace: string): StudioTool | undefined {
  return studioTool(workspace, 'md_bridge.py')
}

function studioDraftTool(workspace: string): StudioTool | undefined {
  return studioTool(workspace, 'tailor', 'draft_garment.py')
}

export function requireDraftTool({ workspace, configPath }: Record<'workspace' | 'configPath', string>): StudioTool {
  const tool = studioDraftTool(workspace)
  if (tool) return tool
  throw new InputError({
    file: configPath,
    place: 'md',
    message: 'It names no known template, panels or pattern, and the repo has no tools/tailor/draft_garment.py.',
    fix: `Set md.template to one of ${TEMPLATE_NAMES.join(', ')}, or give md.panels or md.pattern.`,
  })
}

/** The studio's scripts that a run of this `md` block would start. */
export function mdScripts(workspace: string, md: MdConfig | undefined): string[] {
  if (backendOf(md) !== 'md') return []
  const tools = [studioBridgeTool(workspace), isOurForm(md) ? undefined : studioDraftTool(workspace)]
  return tools.flatMap((tool) => tool?.path ?? [])
}

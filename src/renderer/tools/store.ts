import { create } from 'zustand'
import { toolsApi } from '../../shared/api/tools'
import type { ToolPathId } from '../../shared/settings'
import type { ToolStatus } from '../../shared/tools'
import { clientOf } from '../api/client'
import type { Tone } from '../ui/states'

export const toolsClient = clientOf(toolsApi)

const useTools = create<{ found?: ToolStatus[] }>(() => ({}))

export const STATE_LOOKS: Record<ToolStatus['state'], { tone: Tone; label: string }> = {
  found: { tone: 'good', label: 'found' },
  missing: { tone: 'neutral', label: 'not found' },
  unusable: { tone: 'bad', label: 'cannot be used' },
}

/** Nothing while the first search is going on. */
export function useTool(id: ToolPathId): ToolStatus | undefined {
  return useTools(({ found }) => found?.find((tool) => tool.id === id))
}

export async function followTools(): Promise<void> {
  toolsClient.on('found', (found) => useTools.setState({ found }))
  const latest = await toolsClient.latest()
  useTools.setState(({ found }) => ({ found: found ?? latest }))
}

/** `4.3` of `4.3.stable.mono.official.77dcf97d8`. */
export function shortVersion(version: string | undefined): string | undefined {
  return version?.match(/^\d+(\.\d+)*/)?.[0]
}

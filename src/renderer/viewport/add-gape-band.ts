import { useConfigEditor } from '../config-editor/store'
import { applyEdits } from './edits'
import { viewportClient } from './store'

/** Adds a part's gape band between two heights. It stops short of the arms, whose bare skin would count as a gape. */
export async function addGapeBand(part: string, heights: [number, number]): Promise<void> {
  const { configPath } = useConfigEditor.getState()
  if (!configPath) return
  // A config with no readable body still gets its band, with no sides.
  const sides = await viewportClient.betweenArms({ configPath, heights }).catch(() => undefined)
  if (useConfigEditor.getState().configPath !== configPath) return
  const value = { band_z: heights, ...(sides && { band_x: sides }) }
  applyEdits([{ path: ['expect', 'penetration', 'gape', part], value }])
}

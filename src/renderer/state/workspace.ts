import { create } from 'zustand'
import { type GarmentEntry, garmentsApi } from '../../shared/api/garments'
import { shellApi } from '../../shared/api/shell'
import { type WorkspaceInfo, workspaceApi } from '../../shared/api/workspace'
import { type Problem, toProblem } from '../../shared/errors'
import type { GarmentStatus } from '../../shared/status'
import { clientOf } from '../api/client'
import { type Loaded, useLoaded } from '../api/use-loaded'
import { remember, remembered } from './settings'

export const workspaceClient = clientOf(workspaceApi)
export const garmentsClient = clientOf(garmentsApi)
export const shellClient = clientOf(shellApi)

interface WorkspaceState {
  workspace?: WorkspaceInfo
  /** By config path. Absent until the first listing arrives. */
  garments?: ReadonlyMap<string, GarmentEntry>
  problem?: Problem
  /** The garment that the panels show. */
  current?: string
  /** The garments that a run takes. `current` is one of them. */
  selection: string[]
}

export const useWorkspace = create<WorkspaceState>(() => ({ selection: [] }))

function currentOf({ garments, current }: WorkspaceState): GarmentEntry | undefined {
  return current === undefined ? undefined : garments?.get(current)
}

export function currentGarment(): GarmentEntry | undefined {
  return currentOf(useWorkspace.getState())
}

export function useCurrentGarment(): GarmentEntry | undefined {
  return useWorkspace(currentOf)
}

export function selectGarment(configPath: string, selection: string[] = [configPath]): void {
  useWorkspace.setState({ current: configPath, selection })
  remember(`garment:${useWorkspace.getState().workspace?.folder}`, configPath)
}

/** `successor` is shown in place of a current garment that has gone. */
function setGarments(garments: Map<string, GarmentEntry>, successor?: string): void {
  const { workspace, current = remembered<string>(`garment:${workspace?.folder}`), selection } = useWorkspace.getState()
  const entries = [...garments.values()]
  const fallback = (entries.find((entry) => entry.state !== 'base') ?? entries[0])?.configPath
  const kept = selection.filter((path) => garments.has(path))
  const shown = current !== undefined && garments.has(current) ? current : (successor ?? kept[0] ?? fallback)
  if (successor) remember(`garment:${workspace?.folder}`, successor)
  useWorkspace.setState({
    garments,
    current: shown,
    selection: !shown || kept.includes(shown) ? kept : [shown, ...kept],
  })
}

async function enter(workspace: WorkspaceInfo | undefined): Promise<void> {
  useWorkspace.setState({ workspace, selection: [] }, true)
  document.title = workspace ? `${workspace.name} – Garment Studio` : 'Garment Studio'
  if (!workspace) return
  const isStillOpen = (): boolean => useWorkspace.getState().workspace === workspace
  try {
    const entries = await garmentsClient.list()
    if (isStillOpen()) setGarments(new Map(entries.map((entry) => [entry.configPath, entry])))
  } catch (error) {
    if (isStillOpen()) useWorkspace.setState({ problem: toProblem(error) })
  }
}

export async function startWorkspace(): Promise<void> {
  workspaceClient.on('opened', enter)
  garmentsClient.on('changed', ({ updated, removed }) => {
    const garments = new Map(useWorkspace.getState().garments)
    const added = updated.filter((entry) => !garments.has(entry.configPath))
    const isRenamed = added.length === 1 && removed.includes(useWorkspace.getState().current ?? '')
    for (const path of removed) garments.delete(path)
    for (const entry of updated) garments.set(entry.configPath, entry)
    setGarments(garments, isRenamed ? added[0].configPath : undefined)
  })
  void enter(await workspaceClient.current())
}

/** A garment's steps, last run and sign-off. */
export function useGarmentStatus({ configPath, revision }: GarmentEntry): Loaded<GarmentStatus> {
  return useLoaded(() => garmentsClient.status({ configPath }), configPath, revision)
}

/** The garments that can be run, of those named or of all. */
export function runnablePaths(among?: string[]): string[] {
  const { garments } = useWorkspace.getState()
  return (among ?? [...(garments?.keys() ?? [])]).filter((path) => garments?.get(path)?.state !== 'base')
}

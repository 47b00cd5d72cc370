/**
 * How a feature joins the window. Each folder of the renderer may have a `plugin.ts` or `plugin.tsx` whose default
 * export is a `Plugin`. These files load at start, so they name their components through React's `lazy`.
 */
import type { LucideIcon } from 'lucide-react'
import type { ComponentType } from 'react'
import type { GarmentEntry } from '../../shared/api/garments'
import type { DraftGarment } from '../../shared/api/new-garment'
import type { MenuName } from '../../shared/api/shell'
import { remember, remembered } from '../state/settings'

export interface GarmentProps {
  garment: GarmentEntry
}

/** `center` is the large area, `side` the full-height column at its right and `bottom` the dock under it. */
export type DockRegion = 'center' | 'side' | 'bottom'

interface Ordered {
  id: string
  /** Lower comes first. */
  order: number
}

/** A tab that is about the current garment. It stays mounted, perhaps hidden, while tabs and garments change. */
export interface PanelDefinition extends Ordered {
  title: string
  icon: LucideIcon
  region: DockRegion
  component: ComponentType<GarmentProps>
  /** Drawn after the title, such as a count of failures. */
  badge?: ComponentType<GarmentProps>
}

/** A whole screen, chosen in the top bar. */
interface ViewDefinition extends Ordered {
  title: string
  icon: LucideIcon
  component: ComponentType
  /** At the right of the top bar while the view is on show. */
  actions?: ComponentType
}

/** An entry of the menu bar, and its shortcut. */
export interface Command {
  id: string
  label: string
  menu: MenuName
  /** Sections of a menu are sorted by name. */
  section: string
  /** Such as `Ctrl+Shift+S` or `F5`. `Ctrl` is Command on a Mac. A key that a focused control takes is left to it. */
  shortcut?: string
  isEnabled?(): boolean
  run(): unknown
}

export interface Plugin {
  views?: ViewDefinition[]
  panels?: PanelDefinition[]
  /** At the left of the status strip; see `StatusItem`. */
  statusItems?: (Ordered & { component: ComponentType })[]
  settingsSections?: (Ordered & { title: string; component: ComponentType })[]
  commands?: Command[]
  /** The stores that the commands' `isEnabled` read, so that the menus follow them. */
  stores?: { subscribe(listener: () => void): unknown }[]
  /** Fills a garment's 36-pixel square in the list, or draws nothing to leave the icon there. */
  thumbnail?: ComponentType<GarmentProps>
  /** Shows a mesh on a body before it has a config. */
  meshPreview?: ComponentType<{ meshPath: string; bodyPath: string } & Pick<DraftGarment, 'align' | 'refit'>>
  /** Runs once, when the settings are loaded and before the workspace is. */
  start?(): void
}

export function definePlugin(plugin: Plugin): Plugin {
  return plugin
}

let installed: Plugin[] = []

export function installPlugins(plugins: Plugin[]): void {
  installed = plugins
  for (const plugin of plugins) plugin.start?.()
}

export function plugins(): Plugin[] {
  return installed
}

/** What all plugins add of one kind, in order. */
export function contributions<Item extends Ordered>(pick: (plugin: Plugin) => Item[] | undefined): Item[] {
  return installed.flatMap((plugin) => pick(plugin) ?? []).sort((a, b) => a.order - b.order)
}

/** Brings a panel to the front, opening its region if that was hidden. */
export function showPanel(id: string): void {
  const panel = contributions((plugin) => plugin.panels).find((candidate) => candidate.id === id)
  if (!panel) return
  remember('view', 'garments')
  remember(`tab:${panel.region}`, id)
  remember(`hidden:${panel.region}`, false)
  if (remembered('maximized') !== panel.region) remember('maximized', null)
}

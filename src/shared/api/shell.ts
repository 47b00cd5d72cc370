/** The window around the page: menus, file dialogs and the file manager. */
import * as z from 'zod'
import { defineArea, nothing, pathText, takes } from './define'

export const MENUS = ['File', 'Edit', 'View', 'Garment', 'Run', 'Help'] as const
export type MenuName = (typeof MENUS)[number]

const menuEntry = z.object({
  id: z.string(),
  menu: z.enum(MENUS),
  /** Entries of one section sit together, between separators. */
  section: z.string(),
  label: z.string(),
  shortcut: z.string().optional(),
  enabled: z.boolean(),
})
export type MenuEntry = z.infer<typeof menuEntry>

const pickRequest = z.object({
  kind: z.enum(['file', 'folder', 'save']),
  title: z.string().max(200),
  /** The file extensions to offer, without dots and in lower case. */
  extensions: z.array(z.string().max(20)).optional(),
  /** The folder to start in; for `save`, the file to suggest. */
  startAt: pathText.optional(),
})
export type PickRequest = z.infer<typeof pickRequest>

export interface FolderListing {
  /** The folder that is listed. It is absent at the top, where the entries are the folders that the user has opened. */
  folder?: string
  parent?: string
  entries: { name: string; path: string; isFolder: boolean }[]
}

export const shellApi = defineArea('shell', {
  about: takes(nothing).returns<{ version: string }>(),
  /** Tells the host that the page is usable, which starts its background work. */
  ready: takes(nothing).returns(),
  setMenu: takes(z.array(menuEntry).max(200)).returns(),
  /** Asks the user for a path, which the page may then hand to other methods. Nothing if they cancel. */
  pick: takes(pickRequest).returns<string | undefined>(),
  reveal: takes(z.object({ path: pathText })).returns(),
  /** For the in-page file dialog of a browser. */
  listFolder: takes(z.object({ folder: pathText.optional() })).returns<FolderListing>(),
  answerPick: takes(z.object({ path: pathText.optional(), name: z.string().max(255).optional() })).returns(),
}).emits<{ command: string; pickRequested: PickRequest }>()

/** The entries of one menu, in their sections. */
export function menuSections(entries: MenuEntry[], menu: MenuName): MenuEntry[][] {
  const own = entries.filter((entry) => entry.menu === menu)
  return [...new Set(own.map((entry) => entry.section))].map((name) => own.filter((entry) => entry.section === name))
}

export function hasExtension(name: string, extensions: string[]): boolean {
  return extensions.some((extension) => name.toLowerCase().endsWith(`.${extension}`))
}

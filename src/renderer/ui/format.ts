import { plainText } from '../../shared/plain-text'
import { useWorkspace } from '../state/workspace'

const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

/** The last part of a path, under either kind of slash. */
export function fileName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path
}

/** A message with the workspace's own folder left off its paths. */
export function withShortPaths(text: string): string {
  const folder = useWorkspace.getState().workspace?.folder
  return folder ? text.replaceAll(`${folder}/`, '').replaceAll(`${folder}\\`, '') : text
}

/** A sentence of the engine's as the app words it. */
export const inPlainWords = (text: string): string => plainText(withShortPaths(text))

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`
}

export function formatBytes(bytes: number): string {
  return bytes < 1024 ** 2 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`
}

export function formatTime(iso: string): string {
  return dateAndTime.format(new Date(iso))
}

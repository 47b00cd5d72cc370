import { create } from 'zustand'
import { settingsApi } from '../../shared/api/settings'
import type { Problem } from '../../shared/errors'
import { type Settings, settingsSchema } from '../../shared/settings'
import { clientOf } from '../api/client'
import { setNumberLocale } from '../ui/numbers'

export const settingsClient = clientOf(settingsApi)

export const useSettings = create<Settings>(() => settingsSchema.parse({}))

/** The theme on show, for what CSS variables cannot colour, such as a WebGL canvas. */
export const useTheme = create<'dark' | 'light'>(() => 'dark')

const useLayout = create<Record<string, unknown>>(() => ({}))

export function remembered<Value>(key: string): Value | undefined {
  return useLayout.getState()[key] as Value | undefined
}

/** Keeps a small JSON value of the layout, such as the open tab, for the next start. */
export function remember(key: string, value: Parameters<typeof settingsClient.rememberLayout>[0]['value']): void {
  if (remembered(key) === value) return
  useLayout.setState({ [key]: value })
  // A layout that cannot be saved is not worth an interruption.
  settingsClient.rememberLayout({ key, value }).catch(() => undefined)
}

export function useRemembered<Value>(key: string, fallback: Value): Value {
  return useLayout((layout) => layout[key] as Value | undefined) ?? fallback
}

/** Loads the settings and follows them. Returns what was wrong with their file, if anything. */
export async function startSettings(): Promise<Problem | undefined> {
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)')
  function applyTheme(): void {
    const { theme } = useSettings.getState()
    const shown = theme === 'system' ? (systemIsDark.matches ? 'dark' : 'light') : theme
    document.documentElement.dataset.theme = shown
    useTheme.setState(shown, true)
  }
  systemIsDark.addEventListener('change', applyTheme)
  useSettings.subscribe(applyTheme)
  settingsClient.on('changed', (settings) => useSettings.setState(settings, true))

  const { settings, layout, locale, problem } = await settingsClient.load()
  setNumberLocale(locale ?? navigator.language)
  useSettings.setState(settings, true)
  useLayout.setState(layout)
  return problem
}

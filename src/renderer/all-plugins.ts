import type { Plugin } from './shell/define-plugin'

// The bundler lifts these imports to the top of their file. In the entry they would pass the base styles.
export const allPlugins: Plugin[] = Object.values(
  import.meta.glob<Plugin>('./*/plugin.{ts,tsx}', { eager: true, import: 'default' }),
)

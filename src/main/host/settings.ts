import * as z from 'zod'
import { jsonStore } from '../../engine/io/files/json-store'
import { settingsStore } from '../../engine/project/settings/settings'
import { settingsApi } from '../../shared/api/settings'
import { toProblem } from '../../shared/errors'
import { serve } from './core/host'

const layoutStore = jsonStore('layout.json', z.object({ layout: z.record(z.string(), z.unknown()).default({}) }))

export default serve(settingsApi, (host) => {
  host.on('settings', (settings) => {
    host.platform.window?.setTheme(settings.theme)
    host.send(settingsApi, 'changed', settings)
  })
  return {
    async load() {
      const { locale } = host.platform
      try {
        return { locale, settings: await settingsStore.read(), ...(await layoutStore.read()) }
      } catch (error) {
        return { locale, settings: await host.settings(), layout: {}, problem: toProblem(error) }
      }
    },
    update: (changes) => host.updateSettings((settings) => ({ ...settings, ...changes })),
    async chooseTool({ tool }) {
      const path = await host.pickPath(
        tool === 'game'
          ? { kind: 'folder', title: 'Choose the folder that holds project.godot' }
          : { kind: 'file', title: 'Choose the program' },
      )
      if (path) await host.updateSettings((settings) => ({ ...settings, tools: { ...settings.tools, [tool]: path } }))
    },
    clearTool: ({ tool }) =>
      host.updateSettings(({ tools: { [tool]: _cleared, ...tools }, ...settings }) => ({ ...settings, tools })),
    async rememberLayout({ key, value }) {
      await layoutStore.update(({ layout }) => ({ layout: { ...layout, [key]: value } }))
    },
  }
})

import { toolsApi } from '../../shared/api/tools'
import type { ToolStatus } from '../../shared/tools'
import { serve } from './core/host'

export default serve(toolsApi, (host) => {
  let latest: ToolStatus[] | undefined
  let searches = 0
  let searchedWith: string | undefined

  async function search(): Promise<void> {
    const turn = ++searches
    searchedWith = JSON.stringify((await host.settings()).tools)
    const { surveyTools } = await import('../../engine/services/tools/survey')
    const found = await surveyTools({ workspace: host.openFolder })
    if (turn !== searches) return
    latest = found
    host.send(toolsApi, 'found', found)
  }

  // Nothing is looked for until the window is usable.
  host.once('ready', () => {
    void search()
    host.on('workspace', () => void search())
    host.on('settings', ({ tools }) => JSON.stringify(tools) !== searchedWith && void search())
  })
  return { latest: () => latest, searchAgain: search }
})

import { onTestFinished, vi } from 'vitest'
import { startAreas } from '../../../src/main/host/core/dispatch'
import { Host } from '../../../src/main/host/core/host'
import { InputError } from '../../../src/shared/errors'
import { tempFolder } from '../../helpers/temp-folder'

/** The API's host with no window, and a user folder of its own. `call` rejects as the page's client does. */
export function startHost(workspace?: string, platform = {}) {
  const userData = tempFolder()
  vi.stubEnv('GARMENT_USER_DATA', userData)
  const host = new Host({
    documentsFolder: userData,
    reveal: vi.fn(),
    openLink: vi.fn(),
    ...platform,
  })
  const dispatch = startAreas(host)
  const events = []
  host.on('send', (event) => events.push(event))
  if (workspace) host.setWorkspace(workspace)
  onTestFinished(() => host.close())

  async function call(name: string, input?: unknown) {
    const [area, method] = name.split('.')
    const reply = await dispatch({ area, method, input })
    if (!reply.ok) throw new InputError(reply.problem)
    return reply.value
  }
  return { host, call, events, userData }
}

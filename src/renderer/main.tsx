import './no-eval'
import './ui/tokens.css'
import './ui/base.css'
import { createRoot } from 'react-dom/client'
import { InputError, toProblem } from '../shared/errors'
import { allPlugins } from './all-plugins'
import { useConnection } from './api/client'
import { App } from './shell/app'
import { startCommands } from './shell/commands'
import { installPlugins } from './shell/define-plugin'
import { startSettings } from './state/settings'
import { startWorkspace } from './state/workspace'
import { showError } from './ui/toasts'

async function start(): Promise<void> {
  const problem = await startSettings()
  if (problem) showError(new InputError(problem))
  installPlugins(allPlugins)
  startCommands()
  await startWorkspace()
}

window.addEventListener('unhandledrejection', (event) => showError(event.reason))

void start()
  .catch((error) => useConnection.setState({ lost: toProblem(error) }))
  .then(() => createRoot(document.getElementById('root') as HTMLElement).render(<App />))

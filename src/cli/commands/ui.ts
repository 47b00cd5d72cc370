import { once } from 'node:events'
import type { Command } from 'commander'
import { InputError } from '../../shared/errors'
import { interruptSignal } from '../interrupt'

interface UiOptions {
  allow?: string[]
  port?: string
  open: boolean
}

export function register(program: Command): void {
  program
    .command('ui')
    .description('open the app in a browser on this machine')
    .argument('[workspace]', 'the workspace to open (default: this folder if it is one, else the last one used)')
    .option('--allow <folder...>', "further folders that the app's file dialog may show")
    .option('--port <number>', 'the port to listen on (default: any free one)')
    .option('--no-open', 'print the link without opening a browser')
    .action(serveUntilStopped)
}

async function serveUntilStopped(workspace: string | undefined, options: UiOptions): Promise<void> {
  const port = Number(options.port ?? 0)
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new InputError({ place: '--port', message: `"${options.port}" is not a port.`, fix: 'Give 1 to 65535.' })
  }
  const { startBrowserApp } = await import('../../main/host/web/start')
  const { url, host } = await startBrowserApp({ workspace, allow: options.allow ?? [], port })
  const stopped = once(interruptSignal(), 'abort')
  console.log(`Garment Studio is at ${url}\nThe link works once, in one browser. Press Ctrl-C to stop.`)
  // On a machine without a browser the printed link is the way in.
  if (options.open) await host.platform.openLink(url).catch(() => undefined)
  await stopped
  await host.close()
}

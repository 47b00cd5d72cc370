import type { Host } from './host'

/** Checks a config path from the renderer, and gives what the engine needs to resolve it. */
export async function projectRef(host: Host, configPath: string): Promise<{ configPath: string; workspace: string }> {
  return { configPath: await host.access.check(configPath), workspace: host.workspace }
}

import type { Config } from '../../../shared/config/schema'

/**
 * Names each slot's file `<gender>_<set>_<slot>.glb`. With no `export` block, the garment's name replaces the first
 * two.
 */
export function exportFileNames(
  config: Pick<Config, 'name' | 'export'> & { parts: Record<string, { slot: string }> },
): Record<string, string> {
  const prefix = config.export ? `${config.export.gender}_${config.export.set}` : config.name
  return Object.fromEntries(Object.values(config.parts).map(({ slot }) => [slot, `${prefix}_${slot}.glb`]))
}

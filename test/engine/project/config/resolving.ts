import { beforeEach, vi } from 'vitest'
import { resolveConfig } from '../../../../src/engine/project/config/resolve'
import { skirtConfig, workspaceWith } from '../../../helpers/config-workspace'
import { tempFolder } from '../../../helpers/temp-folder'

beforeEach(() => {
  vi.stubEnv('GARMENT_GAME', '')
  vi.stubEnv('GARMENT_USER_DATA', tempFolder())
})

/** Resolves the skirt with some keys changed, in a new workspace. */
export async function resolveSkirt(keys = {}, { files = {}, ...request } = {}) {
  const at = workspaceWith({ 'configs/skirt.json': { ...skirtConfig, ...keys }, ...files })
  return { at, ...(await resolveConfig({ configPath: at('configs/skirt.json'), ...request })) }
}

/** Resolves a `configs/skirt.json` that holds exactly this. */
export const resolveFile = (content, files = {}) =>
  resolveSkirt({}, { files: { 'configs/skirt.json': content, ...files } })

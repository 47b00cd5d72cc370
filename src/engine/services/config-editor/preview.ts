import type { Preview } from '../../../shared/api/editor'
import { JsoncError } from '../../../shared/config/jsonc'
import { toProblem } from '../../../shared/errors'
import { jsonText } from '../../io/files/stored'
import { composeConfig, type ResolveRequest } from '../../project/config/compose'

/** What the resolver makes of unsaved text. A fault is part of the answer, never thrown. */
export async function previewDraft(request: ResolveRequest): Promise<Preview> {
  try {
    const { chain, resolved, qcMode, config, findings } = await composeConfig(request)
    const parents = chain.slice(1).map(({ path, json }) => ({ path, json }))
    return { findings, resolved: { parents, text: jsonText(resolved), qcMode, config } }
  } catch (error) {
    if (error instanceof JsoncError) return { findings: [error.finding] }
    return { findings: [{ ...toProblem(error), severity: 'error', path: [] }] }
  }
}

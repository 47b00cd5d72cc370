import { stat } from 'node:fs/promises'
import type { Preview } from '../../../shared/api/editor'
import type { Finding } from '../../../shared/config/finding'
import { formatPath, type KeyPath, samePath, valueAt } from '../../../shared/config/json'
import { JsoncError } from '../../../shared/config/jsonc'
import { entriesOf } from '../../../shared/config/shape'
import { toProblem } from '../../../shared/errors'
import { jsonText } from '../../io/files/stored'
import { type Composition, composeConfig, locateAll, type ResolveRequest } from '../../project/config/compose'
import { inputFilesAt } from '../../project/config/input-files'
import { absolutePath } from '../../project/config/paths'
import { movesForText } from '../../project/workspace/config-files'

/**
 * What the resolver makes of unsaved text. A fault is part of the answer, never thrown. The files that the keys in
 * `unopened` name are not looked for.
 */
export async function previewDraft(request: ResolveRequest, unopened: KeyPath[] = []): Promise<Preview> {
  try {
    const composed = await composeConfig(request)
    const { chain, resolved, qcMode, config } = composed
    const parents = chain.slice(1).map(({ path, json }) => ({ path, json }))
    const more = [...(await nameFindings(composed)), ...(await missingFiles(composed, unopened))]
    const findings = [...composed.findings, ...locateAll(more, chain)].filter(
      (finding, at, all) => all.findIndex(({ path }) => samePath(path, finding.path)) === at,
    )
    return { findings, resolved: { parents, text: jsonText(resolved), qcMode, config } }
  } catch (error) {
    if (error instanceof JsoncError) return { findings: [error.finding] }
    return { findings: [{ ...toProblem(error), severity: 'error', path: [] }] }
  }
}

function nameFindings({ chain: [{ path, text }], workspace }: Composition): Promise<Finding[]> {
  return movesForText(workspace, path, text).then(
    () => [],
    (error) => [{ ...toProblem(error), severity: 'error', path: ['name'] }],
  )
}

async function missingFiles({ authored, workspace }: Composition, unopened: KeyPath[]): Promise<Finding[]> {
  const findings: Finding[] = []
  for (const { path, value, shape } of entriesOf(authored)) {
    if (!shape?.path || unopened.some((key) => samePath(key, path))) continue
    // With a pattern, the drape may be what writes the source.
    const isRead =
      formatPath(path) === 'source' ? !valueAt(authored, ['md']) : shape.path === 'file' && path[0] === 'md'
    for (const name of isRead && typeof value === 'string' ? [value] : inputFilesAt(path, value)) {
      if (name === '' || (await stat(absolutePath(name, workspace)).catch(() => undefined))) continue
      const fix = 'Choose it again with the folder button, or put it back.'
      findings.push({ severity: 'error', path, message: `There is no file at ${name}.`, fix })
    }
  }
  return findings
}

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { withCurrentReference } from '../../scripts/config-reference'
import { packageRoot } from '../../src/engine/package-paths'

it('keeps docs/config.md in step with the schema (run with -u to rewrite it)', async () => {
  const page = join(packageRoot, 'docs', 'config.md')
  await expect(withCurrentReference(readFileSync(page, 'utf8'))).toMatchFileSnapshot(page)
})

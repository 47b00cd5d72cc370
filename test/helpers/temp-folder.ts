import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { inject } from 'vitest'

/** A new folder whose path has a space and a non-ASCII letter. It is removed when the test run ends. */
export const tempFolder = () => mkdtempSync(join(inject('tempRoot'), 'kākahu test '))

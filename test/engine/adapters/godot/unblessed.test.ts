import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { readUnblessed, UNBLESSED_FOLDER } from '../../../../src/engine/adapters/godot/unblessed'
import { tempFolder } from '../../../helpers/temp-folder'

it('takes unblessed frames of a newer format for missing, since verify can capture them again', async () => {
  const workDir = tempFolder()
  mkdirSync(join(workDir, UNBLESSED_FOLDER), { recursive: true })
  writeFileSync(join(workDir, UNBLESSED_FOLDER, 'capture.json'), '{ "version": 99 }')
  expect(await readUnblessed(workDir)).toBeUndefined()
})

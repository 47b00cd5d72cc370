import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { engineBuildId } from '../../scripts/engine-build-id'
import { tempFolder } from '../helpers/temp-folder'

it('changes with the source, the scripts and the libraries of the engine, and with nothing else', () => {
  const root = tempFolder()
  const write = (file, text) => {
    mkdirSync(dirname(join(root, file)), { recursive: true })
    writeFileSync(join(root, file), text)
  }
  const covered = ['src/engine/a.ts', 'src/shared/b.ts', 'resources/blender/c.py', 'package-lock.json']
  for (const file of covered) write(file, 'old')
  const ids = [engineBuildId(root)]
  for (const file of covered) {
    write(file, 'new')
    ids.push(engineBuildId(root))
  }
  renameSync(join(root, 'src/engine/a.ts'), join(root, 'src/engine/renamed.ts'))
  ids.push(engineBuildId(root))
  expect(new Set(ids).size).toBe(ids.length)

  write('src/renderer/d.ts', 'new')
  write('resources/blender/__pycache__/c.pyc', 'new')
  expect(engineBuildId(root)).toBe(ids.at(-1))
})

import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { canStandIn } from '../../../helpers/blender'
import { standInStudio } from '../../../helpers/stand-in-studio'

test.skipIf(!canStandIn)("a studio's scripts get the hand edits back once work/ is gone", async () => {
  const { garment, calls, put, workspace, workDir } = await standInStudio({ expect: {} })
  await garment('run')
  put('work/skirt/50_skin.blend', 'painted')
  expect((await garment('run')).output).toContain('The hand edits are kept in edits/skirt.')
  rmSync(join(workspace, 'work'), { recursive: true })
  calls()
  const { code, output } = await garment('run')
  expect(code, output).toBe(0)
  expect(calls().map(({ step }) => step)).toEqual(['census', 'prepare', 'fit', 'reduce', 'export'])
  expect(readFileSync(join(workDir, '50_skin.blend'), 'utf8')).toBe('painted')
})

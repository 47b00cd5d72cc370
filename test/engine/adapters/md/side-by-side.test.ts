import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { writeAtomic } from '../../../../src/engine/io/files/atomic'
import { runGarment } from '../../../../src/engine/pipeline/runner/run'
import { fixtureWorkspace } from '../../../helpers/fixture-files'
import { changeConfig } from '../../../helpers/game'
import { python } from '../../../helpers/md'
import { tempFolder } from '../../../helpers/temp-folder'

const DRAFT_TOOL = `import pathlib, sys
if "--emit" in sys.argv:
    script = pathlib.Path(sys.argv[4])
    script.write_text(script.parent.name + ":" + sys.argv[6] + " ")`

const BRIDGE = `import sys
if "--file" in sys.argv:
    with open("scene.log", "a") as log:
        log.write(open(sys.argv[2]).read())`

test.skipIf(!python)("garments that run side by side never meet in Marvelous Designer's one scene", async () => {
  vi.stubEnv('GARMENT_USER_DATA', tempFolder())
  const { workspace, configPath } = await fixtureWorkspace({ config: { md: { backend: 'md', kind: 'piupiu' } } })
  await writeAtomic(join(workspace, 'tools', 'md_bridge.py'), BRIDGE)
  await writeAtomic(join(workspace, 'tools', 'tailor', 'draft_garment.py'), DRAFT_TOOL)
  const configs = ['a', 'b'].map((name) =>
    changeConfig(configPath, { name }, join(workspace, 'configs', `${name}.json`)),
  )
  const hooks = { emit: () => {}, signal: new AbortController().signal }
  const runs = await Promise.all(configs.map((path) => runGarment({ configPath: path, to: 'drape' }, hooks)))
  expect(runs.map(({ problem }) => problem)).toEqual([undefined, undefined])
  expect(readFileSync(join(workspace, 'scene.log'), 'utf8')).toMatch(/^(\w):draft \1:drape (\w):draft \2:drape $/)
})

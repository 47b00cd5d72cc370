import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runGarment } from '../../../../src/engine/pipeline/runner/run'
import { fixtureWorkspace } from '../../../helpers/fixture-files'
import { changeConfig, standInGame } from '../../../helpers/game'
import { tempFolder } from '../../../helpers/temp-folder'

/** A skirt that exports into a stand-in game, with the mesh stages made as cheap as they can be. */
export async function skirtInGame({ scripts = true, config = {} } = {}) {
  const game = standInGame(tempFolder(), { scripts })
  const files = await fixtureWorkspace({
    config: {
      skin: { repair: false },
      expect: {},
      export: { set: 'Kapahaka', gender: 'Female', out_dir: game.outDir },
    },
  })
  const configure = (changes, name?) =>
    changeConfig(
      files.configPath,
      { ...changes, ...(name && { name }) },
      join(files.workspace, 'configs', `${name ?? 'skirt'}.json`),
    )
  configure(config)
  async function run(request = {}, { signal = new AbortController().signal, emit = (_event) => {} } = {}) {
    const summary = await runGarment({ configPath: files.configPath, ...request }, { emit, signal })
    return { ...summary, states: Object.fromEntries(summary.steps.map((step) => [step.id, step.state])) }
  }
  const read = (name) => readFileSync(join(files.workDir, name), 'utf8')
  const report = (gate) => JSON.parse(read(`qc/${gate}.json`))
  return { ...files, game, configure, run, read, report, glb: join(game.outDir, 'Female_Kapahaka_Legs.glb') }
}

import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runCli } from './cli'
import { asSource, tube } from './fixture'
import { fixtureWorkspace, writeObjFile } from './fixture-files'
import { sliderBody } from './slider-body'

/** `skirt` stands 25 mm off the hip. `a_top` sorts first, and starts inside it. */
export async function twoLayerWorkspace({ hasSliders = false } = {}) {
  const band = (top, bottom, gap) =>
    asSource({ Skirt: tube({ top, bottom, radius: [0.19 + gap, 0.11 + gap], segments: 48 }) })
  const made = await fixtureWorkspace({ source: band(1.1, 0.95, 0.025), body: hasSliders ? sliderBody() : undefined })
  writeObjFile(join(made.workspace, 'garments', 'top.obj'), band(1.18, 1.02, 0.008))
  const path = (name) => join(made.workspace, 'configs', `${name}.json`)
  const edit = (name, keys) => {
    const before = existsSync(path(name)) ? JSON.parse(readFileSync(path(name), 'utf8')) : {}
    writeFileSync(path(name), JSON.stringify({ ...before, ...keys }))
  }
  edit('a_top', {
    ...JSON.parse(readFileSync(made.configPath, 'utf8')),
    ...{ name: 'a_top', source: 'garments/top.obj', parts: { Top: { slot: 'Body' } }, wear_over: ['skirt.json'] },
  })
  return { ...made, path, edit, run: (...args) => runCli(args, { cwd: made.workspace }) }
}

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { blenderWorkspace, standInBlender } from './blender'

/** Writes the files and reports that a studio's scripts write, unless `fault.js` in the workspace ends it first. */
const OBEY = `
const config = JSON.parse(fs.readFileSync(after('--config'), 'utf8'))
const work = join(after('--config'), '..')
const step = args.includes('--stage') ? after('--stage') : args.includes('--rest') ? 'g3' : 'g5'
const put = (folder, name, text) => {
  fs.mkdirSync(join(folder, name, '..'), { recursive: true })
  fs.writeFileSync(join(folder, name), text)
}
const report = (content) => put(work, 'qc/' + step + '.json', JSON.stringify(content))
fs.appendFileSync('calls.txt', JSON.stringify({ step, args }) + '\\n')
if (fs.existsSync('fault.js')) eval(fs.readFileSync('fault.js', 'utf8'))
const made = { census: 'census.json', prepare: '10_prepare.blend', fit: '20_fit.blend', reduce: '30_reduce.blend', skin: '50_skin.blend' }
console.log('Working on ' + step)
if (step === 'export') put(config.export.out_dir, 'Female_Test_Legs.glb', 'new')
else if (made[step]) put(work, made[step], step)
else report({ pass: true })`

/** A studio's workspace whose scripts are played by a stand-in for Blender. */
export async function standInStudio(config = {}) {
  const studio = await blenderWorkspace(standInBlender(OBEY), { config })
  const put = (name, text) => {
    mkdirSync(join(studio.workspace, name, '..'), { recursive: true })
    writeFileSync(join(studio.workspace, name), text)
  }
  put('garment_pipeline.py', 'from helpers import cloth')
  put('helpers/cloth.py', '')
  put('gates/g5_posed_sweep.py', '')
  const log = join(studio.workspace, 'calls.txt')
  /** The calls since the last look. */
  function calls() {
    const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean) : []
    writeFileSync(log, '')
    return lines.map((line) => JSON.parse(line))
  }
  return { ...studio, put, calls }
}

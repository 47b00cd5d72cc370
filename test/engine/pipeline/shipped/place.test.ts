import fs from 'node:fs'
import { join } from 'node:path'
import { setEnvironmentData } from 'node:worker_threads'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { askBeforeScripts } from '../../../../src/engine/adapters/studio/trust'
import { restoreBackup } from '../../../../src/engine/pipeline/signoff/restore'
import { keepCopy, keepingReplaced, listBackups } from '../../../../src/engine/project/work/backups'
import { tempFolder } from '../../../helpers/temp-folder'
import { TOY_GLB, toyWorkspace } from '../../../helpers/toy-pipeline'

const keptTexts = (toy) => listBackups(toy.workDir).map(({ copy }) => fs.readFileSync(copy, 'utf8'))

afterEach(() => vi.restoreAllMocks())

describe("other people's files", () => {
  it('keeps a restorable copy of a GLB that we did not write, and none of our own', async () => {
    const toy = toyWorkspace()
    toy.write(TOY_GLB, 'shipped in 2019')
    await toy.run()
    toy.write('cloth.obj', 'second')
    await toy.run()
    expect(keptTexts(toy)).toEqual(['shipped in 2019'])
    await restoreBackup(toy, listBackups(toy.workDir)[0].id)
    expect(toy.read(TOY_GLB)).toBe('shipped in 2019')
  })

  it('restores a source that another program replaced, and keeps that version too', async () => {
    const toy = toyWorkspace()
    toy.write('cloth.obj', 'first')
    const { replaced } = await keepingReplaced(toy.workDir, [toy.path('cloth.obj')], async () =>
      toy.write('cloth.obj', 'second'),
    )
    await restoreBackup(toy, replaced[0].id)
    expect([toy.read('cloth.obj'), keptTexts(toy).sort()]).toEqual(['first', ['first', 'second']])
  })

  it('keeps a hand edit, and places again from the cache', async () => {
    const toy = toyWorkspace()
    await toy.run()
    const ours = toy.read(TOY_GLB)
    toy.write(TOY_GLB, 'touched up by hand')
    expect((await toy.run()).ran).toEqual([])
    expect([toy.read(TOY_GLB), ...keptTexts(toy)]).toEqual([ours, 'touched up by hand'])
  })

  it('keeps what another tool left in the work folder, and trusts none of it', async () => {
    const toy = toyWorkspace()
    const theirs = { 'resolved.json': 'resolved', 'qc/g5.json': '{"pass": true}', '50_skin.blend': 'blend' }
    for (const [name, text] of Object.entries(theirs)) toy.write(`work/toy/${name}`, text)
    await toy.run({ to: 'census' })
    expect(keptTexts(toy).sort()).toEqual(['resolved', '{"pass": true}'])
    expect([toy.exists('work/toy/qc/g5.json'), toy.read('work/toy/50_skin.blend')]).toEqual([false, 'blend'])
  })

  it.each(['out', 'link'])('never writes over the source, through %s', async (folder) => {
    const toy = toyWorkspace({ source: TOY_GLB, export: { out_dir: folder } })
    toy.write(TOY_GLB, 'the only copy')
    fs.symlinkSync(toy.path('out'), toy.path('link'), 'junction')
    expect((await toy.run()).problem.message).toContain('write over its own input')
    expect(toy.read(TOY_GLB)).toBe('the only copy')
  })

  it('refuses a file that another garment writes, in any letter case, until that one lets go', async () => {
    const toy = toyWorkspace()
    await toy.run()
    const configPath = toy.configure({ export: { set: 'TOY' } }, 'twin')
    expect((await toy.run({ configPath })).problem.message).toContain('toy.json would both write')
    toy.configure({ export: { set: 'Renamed' } })
    expect((await toy.run({ configPath })).exitCode).toBe(0)
  })

  it('places nothing for a watcher, and the next run places it', async () => {
    const toy = toyWorkspace()
    expect((await toy.run({ trigger: 'watcher' })).outputs).toEqual([toy.path('work/toy/export/Female_Toy_Legs.glb')])
    expect(toy.exists('out')).toBe(false)
    expect((await toy.run()).ran).toEqual([])
    expect(toy.exists(TOY_GLB)).toBe(true)
  })
})

describe("a workspace's own records, in the app", () => {
  afterEach(() => setEnvironmentData('asks before running scripts', undefined))

  it('cannot put a file of another kind outside it', async () => {
    vi.stubEnv('GARMENT_USER_DATA', tempFolder())
    askBeforeScripts()
    const [outDir, stray] = [tempFolder(), join(tempFolder(), 'start.bat')]
    const toy = toyWorkspace({ export: { out_dir: outDir } })
    expect((await toy.run()).outputs).toEqual([join(outDir, 'Female_Toy_Legs.glb')])
    const state = JSON.parse(toy.read('work/toy/state.json'))
    state.steps.export.placements = { 'export/Female_Toy_Legs.glb': stray }
    toy.write('work/toy/state.json', JSON.stringify(state))
    expect((await toy.run()).problem.message).toContain('writes only GLBs')

    fs.writeFileSync(stray, 'kept')
    const { id } = await keepCopy(toy.workDir, stray, 'replaced')
    fs.rmSync(stray)
    await expect(restoreBackup(toy, id)).rejects.toThrow('writes only GLBs')
    expect(fs.existsSync(stray)).toBe(false)
  })
})

describe('a disk that refuses', () => {
  it.each([
    ['ENOSPC', 'disk is full'],
    ['EROFS', 'read-only'],
  ])('gives exit 3 for %s at any write, loses nothing, and the next run is right', async (code, message) => {
    const toy = toyWorkspace()
    await toy.run()
    const rename = fs.promises.rename
    for (let allowed = 0, exitCode = 3; exitCode === 3; allowed += 3) {
      const [before, after] = [toy.read(TOY_GLB), `${allowed} prepare fit reduce skin`]
      let left = allowed
      toy.write('cloth.obj', `${allowed}`)
      vi.spyOn(fs.promises, 'rename').mockImplementation(async (from, to) => {
        if (left-- <= 0) throw Object.assign(new Error(code), { code })
        await rename(from, to)
      })
      const run = await toy.run()
      vi.restoreAllMocks()
      exitCode = run.exitCode
      expect(run.problem?.message ?? 'no refusal').toContain(left < 0 ? message : 'no refusal')
      expect([before, after]).toContain(toy.read(TOY_GLB))
      expect((await toy.run()).exitCode).toBe(0)
      expect(toy.read(TOY_GLB)).toBe(after)
    }
  })
})

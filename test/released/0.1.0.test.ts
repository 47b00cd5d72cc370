/**
 * What version 0.1.0 stored must open whole. `0.1.0.json.br` maps each file's path to its bytes, as Latin-1: the
 * sample's skirt after a sign-off and a light run, and a user's folder with one scripted try-on. The files are as
 * that version wrote them, but for the workspace's path, which reads `/workspace`. Never write them again.
 */

import { join } from 'node:path'
import { beforeEach, expect, it, vi } from 'vitest'
import { readImage } from '../../src/engine/io/image/read-image'
import { trustedFolders } from '../../src/engine/io/trust/trusted-folders'
import { readCheckpoint } from '../../src/engine/pipeline/checkpoints/checkpoints'
import { listRuns, readRun } from '../../src/engine/pipeline/runner/history'
import { configHash, readRecord } from '../../src/engine/pipeline/shipped/signoff-record'
import { resolveConfig } from '../../src/engine/project/config/resolve'
import { settingsStore } from '../../src/engine/project/settings/settings'
import { readCensus } from '../../src/engine/project/work/read-census'
import { readWorkState } from '../../src/engine/project/work/work-state'
import { readLook } from '../../src/wardrobe/looks'
import { shownImage } from '../../src/wardrobe/pictures'
import { Store } from '../../src/wardrobe/store/store'
import { runCli } from '../helpers/cli'
import { releasedFiles } from '../helpers/released'
import { copyOfSample } from '../helpers/sample'
import { tempFolder } from '../helpers/temp-folder'

const { stored, unpack } = releasedFiles('0.1.0')

async function releasedSkirt() {
  const { workspace, config } = await copyOfSample()
  unpack('workspace', workspace)
  return resolveConfig({ configPath: config('skirt'), qc: 'deep' })
}

let userFolder: string
beforeEach(() => {
  userFolder = unpack('user', tempFolder())
  vi.stubEnv('GARMENT_USER_DATA', userFolder)
})

it('reads a sign-off, and finds its config unchanged', async () => {
  const deep = await releasedSkirt()
  const { seal: _seal, ...record } = stored('workspace/signoffs/skirt.json')
  expect(readRecord(deep)).toEqual(record)
  expect(configHash(deep)).toBe(record.config.sha256)
})

it('reads the state and the census, and takes a checkpoint for a cache miss', async () => {
  const { workDir } = await releasedSkirt()
  expect(readWorkState(workDir)).toMatchObject(stored('workspace/work/skirt/state.json'))
  expect(readCensus(workDir)).toMatchObject(stored('workspace/work/skirt/census.json'))
  await expect(readCheckpoint(workDir, 'reduce')).rejects.toThrow('another version of Garment Studio made it')
})

it('keeps the run history whole through a new run', async () => {
  const { workDir, configPath } = await releasedSkirt()
  expect((await runCli(['run', configPath, '--to', 'census'])).code).toBe(0)
  const [, ...earlier] = listRuns(workDir)
  expect(earlier.map(({ qc }) => qc.mode)).toEqual(['light', 'deep'])
  for (const { id } of earlier) {
    const { summary, reports, log } = readRun(workDir, id)
    const folder = `workspace/work/skirt/runs/${id}`
    expect(summary).toMatchObject(stored(`${folder}/run.json`))
    expect(reports).toMatchObject(['g2', 'g3', 'budget', 'g5'].map((gate) => stored(`${folder}/qc/${gate}.json`)))
    expect(log.length).toBeGreaterThan(0)
  }
})

it("reads the user's settings", async () => {
  expect(await settingsStore.read()).toMatchObject(stored('user/settings.json'))
  expect(await trustedFolders.read()).toMatchObject(stored('user/trusted-folders.json'))
  const { stdout } = await runCli(['wardrobe', 'editor', 'show'])
  expect(stdout).toContain('OpenAI gpt-image-2.6-sunburst')
})

it('opens the wardrobe, with its failed and its verified attempt', async () => {
  const session = { store: new Store(join(userFolder, 'wardrobe')) }
  const profile = session.store.profile('Ana')
  expect(session.store.all('image_references', profile)).toHaveLength(3)
  expect(session.store.all('wardrobe_items', profile)).toMatchObject([{ name: 'Grey top', category: 'top' }])
  const [{ outfit, attempts }] = readLook(session, {}).views
  expect(attempts.map(({ verification_run }) => verification_run.verdict === 'pass')).toEqual([false, true])
  const png = await shownImage(session, { kind: 'revision', id: outfit.current_revision_id })
  expect(await readImage(png)).toMatchObject({ width: 8, height: 8 })
})

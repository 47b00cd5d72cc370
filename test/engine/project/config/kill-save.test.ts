import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { build } from 'vite'
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { packageRoot } from '../../../../src/engine/package-paths'
import { keepDraft, readDocument, saveDraft } from '../../../../src/engine/services/config-editor/documents'
import { KILL_ROUNDS, KILL_SEED, KILL_TIMEOUT_MS, killMoments } from '../../../helpers/kill'
import { tempFolder } from '../../../helpers/temp-folder'

/** The calls that one save makes, less one. */
const LAST_CALL = 6
const textOf = (round) => `// kākahu\n{ "name": "skirt", "_round": ${round} }\n`

beforeEach(() => void vi.stubEnv('GARMENT_USER_DATA', tempFolder()))
afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

function savedConfig() {
  const configPath = join(tempFolder(), 'skirt.json')
  fs.writeFileSync(configPath, textOf(-1))
  return configPath
}

async function buildSaver() {
  const outDir = tempFolder()
  await build({
    ...{ configFile: false, logLevel: 'error', ssr: { noExternal: true } },
    build: {
      ...{ outDir, ssr: join(packageRoot, 'test', 'helpers', 'save-until-killed.ts') },
      rollupOptions: { output: { entryFileNames: 'save.mjs' } },
    },
  })
  return join(outDir, 'save.mjs')
}

/** The edit is in the file or in its draft, and saving it again leaves the config alone in its folder. */
async function expectRecovery(configPath, before, text) {
  const { saved, draft } = await readDocument(configPath)
  expect([saved.text, draft?.text]).toEqual(saved.text === text ? [text, undefined] : [before, text])
  expect(await saveDraft(configPath, draft ?? { text, baseHash: saved.hash })).toMatchObject({ isSaved: true })
  expect([fs.readFileSync(configPath, 'utf8'), fs.readdirSync(join(configPath, '..'))]).toEqual([text, ['skirt.json']])
}

it(`loses no edit when a save is killed at ${KILL_ROUNDS} random moments (seed ${KILL_SEED})`, {
  timeout: KILL_TIMEOUT_MS,
}, async () => {
  const [saver, configPath] = [await buildSaver(), savedConfig()]
  for (const [round, calls] of killMoments(fc.nat(LAST_CALL)).entries()) {
    const { status, stderr } = spawnSync(process.execPath, [saver, configPath, textOf(round), String(calls)])
    expect([status === 0, String(stderr)], `call ${calls}`).toEqual([false, ''])
    await expectRecovery(configPath, textOf(round - 1), textOf(round))
  }
})

it.each([
  ['writeFileSync', 'ENOSPC', 'disk is full'],
  ['openSync', 'EROFS', 'read-only'],
  ['rename', 'EBUSY', 'has the file open'],
])('loses no edit when %s fails with %s', async (name, code, message) => {
  const configPath = savedConfig()
  const draft = { text: textOf(0), baseHash: (await readDocument(configPath)).saved.hash }
  await keepDraft(configPath, draft)
  const original = fs.openSync
  vi.spyOn(name === 'rename' ? fs.promises : fs, name).mockImplementation((path, flags, ...rest) => {
    if (name === 'openSync' && flags !== 'w') return original(path, flags, ...rest)
    throw Object.assign(new Error(code), { code })
  })
  await expect(saveDraft(configPath, draft)).rejects.toThrow(message)
  vi.restoreAllMocks()
  await expectRecovery(configPath, textOf(-1), draft.text)
})

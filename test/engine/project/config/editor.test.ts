import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { choicesFor } from '../../../../src/engine/services/config-editor/choices'
import { keepDraft, readDocument, saveDraft } from '../../../../src/engine/services/config-editor/documents'
import { previewDraft } from '../../../../src/engine/services/config-editor/preview'
import { ENCODINGS, workspaceWith } from '../../../helpers/config-workspace'
import { fixtureWorkspace } from '../../../helpers/fixture-files'
import './resolving'

async function opened(content) {
  const path = workspaceWith({ 'configs/a.json': content })('configs/a.json')
  const { saved } = await readDocument(path)
  return { path, draft: { text: saved.text.replace('1', '2'), baseHash: saved.hash } }
}

describe('saving', () => {
  it.each(Object.entries(ENCODINGS))('keeps %s', async (_name, encode) => {
    const { path, draft } = await opened(encode('{ "ā": 1 }\r\n'))
    expect((await saveDraft(path, draft)).isSaved).toBe(true)
    expect(readFileSync(path)).toEqual(encode('{ "ā": 2 }\r\n'))
  })

  it('keeps a draft until it is saved', async () => {
    const { path, draft } = await opened('{ "a": 1 }')
    await keepDraft(path, draft)
    expect((await readDocument(path)).draft).toEqual(draft)
    await saveDraft(path, draft)
    writeFileSync(path, '{}')
    expect((await readDocument(path)).draft).toBeUndefined()
  })

  it('leaves a file that has changed alone, and keeps the draft', async () => {
    const { path, draft } = await opened('{ "a": 1 }')
    await keepDraft(path, draft)
    writeFileSync(path, '{ "a": 3 }')
    expect(await saveDraft(path, draft)).toMatchObject({ isSaved: false, saved: { text: '{ "a": 3 }' } })
    expect(await readDocument(path)).toMatchObject({ saved: { text: '{ "a": 3 }' }, draft })
  })

  it('writes a deleted file again', async () => {
    const { path, draft } = await opened('{ "a": 1 }')
    rmSync(path)
    await saveDraft(path, draft)
    expect(readFileSync(path, 'utf8')).toBe('{ "a": 2 }')
  })

  it('refuses to lose the letters of a comment in a legacy encoding', async () => {
    const { path, draft } = await opened(Buffer.from('{ "a": 1 } // jupé', 'latin1'))
    await expect(saveDraft(path, draft)).rejects.toThrow(/not in UTF-8/)
  })
})

it('previews a draft despite its faults, and marks where they are', async () => {
  const configPath = workspaceWith({ 'configs/a.json': {} })('configs/a.json')
  const { resolved, findings } = await previewDraft({ configPath, text: '{ "bake": 1 }' })
  expect(JSON.parse(resolved.text).bake).toBe(1)
  expect(findings[0]).toMatchObject({ severity: 'error', path: ['bake'], span: { from: 2, to: 8 } })
  expect(await previewDraft({ configPath, text: '{ x }' })).toMatchObject({ findings: [{ span: { from: 2, to: 3 } }] })
})

it("offers the packs' real clips and says which names match none", async () => {
  const { configPath, packPath } = await fixtureWorkspace()
  const text = JSON.stringify({ expect: { penetration: { anim_pack: packPath, clips: ['Walk', 'Haka'] } } })
  const { clips, clipMatches } = await choicesFor({ configPath, text })
  const walk = clipMatches.find(({ wanted }) => wanted === 'Walk').clip
  expect(clips.map(({ name }) => name)).toContain(walk)
  expect(clipMatches).toContainEqual({ wanted: 'Haka', clip: null })
})

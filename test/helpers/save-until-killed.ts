/** A program that saves a config as the app does, and is killed at its Nth call to the file system. */
import fs from 'node:fs'
import { keepDraft, readDocument, saveDraft } from '../../src/engine/services/config-editor/documents'

const [configPath, text, calls] = process.argv.slice(2)
const draft = { text, baseHash: (await readDocument(configPath)).saved.hash }
await keepDraft(configPath, draft)

let left = Number(calls)
function watch(owner, name) {
  const original = owner[name]
  owner[name] = (...args) => {
    if (left-- > 0) return original(...args)
    if (name === 'writeFileSync') original(args[0], args[1].slice(0, args[1].length / 2))
    process.kill(process.pid, 'SIGKILL')
  }
}
for (const name of ['openSync', 'writeFileSync', 'fsync', 'closeSync', 'rmSync']) watch(fs, name)
watch(fs.promises, 'rename')
await saveDraft(configPath, draft)

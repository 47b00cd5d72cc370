/** A stand-in game repo, whose tools record their arguments and misbehave on request. They need a POSIX shell. */
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { PNG } from 'pngjs'
import { packageRoot } from '../../src/engine/package-paths'
import { type JsonObject, merge, withoutNulls } from '../../src/shared/config/json'
import { parseJsonc } from '../../src/shared/config/jsonc'

const standIn = (name: string) => join(packageRoot, 'test', 'helpers', 'stand-ins', name)

export const hasStandIns = process.platform !== 'win32'
export const STAND_IN_GODOT = standIn('godot.mjs')

export function standInGame(parent: string, { scripts = true } = {}) {
  const root = join(parent, 'kēmu game')
  const path = (name: string) => join(root, name)
  const read = (name: string) => (existsSync(path(name)) ? readFileSync(path(name), 'utf8') : '')
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(dirname(path(name)), { recursive: true })
    writeFileSync(path(name), content)
  }
  const rows = (name: string) =>
    read(name)
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split('\t'))
  /** Changes what the test bed's frames look like. */
  const look = (grey: number) => {
    const png = new PNG({ width: 8, height: 8 })
    png.data.fill(Buffer.from([grey, grey, grey, 255]))
    write('tools/look.png', PNG.sync.write(png))
  }
  write('project.godot', 'config_version=5\n')
  if (scripts) {
    look(100)
    copyFileSync(standIn('common.sh'), path('tools/common.sh'))
    copyFileSync(standIn('reimport.sh'), path('tools/targeted_reimport.sh'))
    copyFileSync(standIn('motion-qa.sh'), path('tools/clothing_motion_qa.sh'))
  }
  return {
    ...{ root, path, read, write, look },
    outDir: path('assets/kākahu'),
    behave: (tool: 'import' | 'verify' | 'godot', how: string) =>
      write(tool === 'godot' ? 'godot.behaviour' : `tools/${tool}.behaviour`, how),
    calls: () => rows('tools/calls.tsv').map(([stage, set, gender, ...args]) => ({ stage, set, gender, args })),
    godotCalls: () => rows('godot.calls'),
  }
}

/** Lays changes over a config, in place or as another file. A null takes a key away. */
export function changeConfig(configPath: string, changes: JsonObject, to = configPath): string {
  writeFileSync(
    to,
    JSON.stringify(withoutNulls(merge(parseJsonc(readFileSync(configPath, 'utf8'), configPath), changes))),
  )
  return to
}

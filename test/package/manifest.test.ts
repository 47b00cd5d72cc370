import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { packagesNamedInSource } from '../../scripts/build/shipped-packages.mjs'
import { builtPath } from '../../src/engine/package-paths'

const manifest = JSON.parse(readFileSync('package.json', 'utf8'))
const locked = JSON.parse(readFileSync('package-lock.json', 'utf8')).packages

it('locks no package to a registry', () => {
  expect(Object.keys(locked).filter((path) => locked[path].resolved)).toEqual([])
})

it("locks every package's build for Windows", () => {
  const wanted = Object.values(locked)
    .flatMap((entry) => Object.keys(entry.optionalDependencies ?? {}))
    .filter((name) => name.includes('win32-x64'))
  expect(wanted).toEqual(expect.arrayContaining(['@img/sharp-win32-x64', '@libsql/win32-x64-msvc']))
  expect(wanted.filter((name) => !Object.keys(locked).some((path) => path.endsWith(name)))).toEqual([])
})

it('has scripts that cmd.exe reads as sh does', () => {
  for (const script of Object.values(manifest.scripts))
    expect(script).not.toMatch(/['$;*]|(^|&& )(\w+=|(rm|cp|mv|bash|sh) |\.\/)/)
})

it('installs nothing for users that the source does not name', () => {
  expect(packagesNamedInSource()).toEqual(expect.arrayContaining(Object.keys(manifest.dependencies)))
})

it('gives notice of bundled code, fonts, models and native modules, and not of build tools', () => {
  const notices = readFileSync(builtPath('THIRD-PARTY-NOTICES.txt'), 'utf8')
  const shipped = ['three', 'scheduler', '@fontsource-variable/inter', '@mediapipe/pose', '@litertjs/core', 'libsql']
  const isListed = (name) => new RegExp(`^${name} \\d`, 'm').test(notices)
  expect([...shipped, 'vitest', 'electron-builder'].filter(isListed)).toEqual(shipped)
})

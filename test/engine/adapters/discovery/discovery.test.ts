import { posix, win32 } from 'node:path'
import { describe, expect, test } from 'vitest'
import { BASH } from '../../../../src/engine/adapters/discovery/bash'
import { BLENDER } from '../../../../src/engine/adapters/discovery/blender'
import { GODOT } from '../../../../src/engine/adapters/discovery/godot'
import { locate } from '../../../../src/engine/adapters/discovery/locate'
import { PYTHON } from '../../../../src/engine/adapters/discovery/python'

const HOME = 'C:\\Users\\Māia'
const LOCAL = `${HOME}\\AppData\\Local`
const STORE = `${LOCAL}\\Microsoft\\WindowsApps`
const FOUNDATION = 'C:\\Program Files\\Blender Foundation'
const WINDOWS_ENV = {
  PROGRAMFILES: 'C:\\Program Files',
  'ProgramFiles(x86)': 'C:\\Program Files (x86)',
  LocalAppData: LOCAL,
}

/** `files` maps a path to its text, or to what it prints as a program: null for one that fails. */
async function find(program, files, { env = {}, registry = {}, platform = 'win32', ...search } = {}) {
  const { sep } = platform === 'win32' ? win32 : posix
  const asked = []
  const machine = {
    platform,
    home: platform === 'win32' ? HOME : '/home/m',
    env: { ...(platform === 'win32' && WINDOWS_ENV), ...env },
    isFile: (path) => path in files && !path.startsWith(STORE),
    readText: (path) => files[path],
    list: (folder) => [
      ...new Set(
        Object.keys(files).flatMap((path) =>
          path.startsWith(folder + sep) ? path.slice(folder.length + 1).split(sep)[0] : [],
        ),
      ),
    ],
    async ask(file, args) {
      if (file.endsWith('reg.exe'))
        return registry[args[1]] && `\n${args[1]}\n    Name    REG_SZ    ${registry[args[1]]}\n`
      asked.push([file, args[0]])
      return files[file] ?? undefined
    },
  }
  const { tool, ...rest } = await locate(program, { machine, settings: {}, ...search })
  return { ...tool, ...rest, asked }
}

describe('Blender', () => {
  const installed = (...versions) =>
    Object.fromEntries(versions.map((v) => [`${FOUNDATION}\\Blender ${v}\\blender.exe`, `Blender ${v}.0 LTS`]))

  test('comes from the option, the variable, the settings, 5.1, then the newest', async () => {
    const files = {
      ...installed('4.9', '5.1', '5.2'),
      'D:\\a\\blender.exe': 'Blender 1.0',
      'D:\\b\\blender.exe': 'Blender 2.0',
      'D:\\c\\blender.exe': 'Blender 3.0',
    }
    const named = {
      explicit: 'D:\\a',
      env: { Blender: '"D:\\b\\blender-launcher.exe"' },
      settings: { blender: 'D:\\c\\blender.exe' },
    }
    const { explicit, env, settings } = named
    const found = await Promise.all(
      [named, { env, settings }, { settings }, {}].map((search) => find(BLENDER, files, search)),
    )
    expect(found.map(({ version }) => version)).toEqual(['1.0', '2.0', '3.0', '5.1.0'])
    expect((await find(BLENDER, installed('4.9', '4.10', '3.6'))).version).toBe('4.10.0')
    expect(await find(BLENDER, installed('5.1'), { explicit })).toEqual({
      source: '--blender',
      problem: 'There is no Blender at D:\\a.',
      asked: [],
    })
  })

  test('is found through the registry and in any Steam library, but not in the Store', async () => {
    const registry = { 'HKCR\\blendfile\\shell\\open\\command': '"E:\\B 4\\blender-launcher.exe" "%1"' }
    expect((await find(BLENDER, { 'E:\\B 4\\blender.exe': 'Blender 4.5.1' }, { registry })).path).toBe(
      'E:\\B 4\\blender.exe',
    )
    const steam = {
      'C:\\Program Files (x86)\\Steam\\steamapps\\libraryfolders.vdf': '"1" { "path"\t\t"F:\\\\Steam Library" }',
      'F:\\Steam Library\\steamapps\\common\\Blender\\blender.exe': 'Blender 5.0.1',
    }
    expect((await find(BLENDER, steam)).version).toBe('5.0.1')
    expect(
      (await find(BLENDER, { [`${STORE}\\blender.exe`]: 'Blender 5.0' }, { env: { Path: STORE } })).problem,
    ).toContain('Microsoft Store')
  })

  test('is found on macOS and Linux, and never through a relative PATH entry', async () => {
    expect(
      (
        await find(
          BLENDER,
          { '/Applications/Blender.app/Contents/MacOS/Blender': 'Blender 5.1.0' },
          { platform: 'darwin' },
        )
      ).version,
    ).toBe('5.1.0')
    const files = { blender: 'Blender 1.0', '/home/m/Downloads/blender-4.2-linux-x64/blender': 'Blender 4.2.3' }
    expect((await find(BLENDER, files, { platform: 'linux', env: { PATH: '.' } })).version).toBe('4.2.3')
  })
})

describe('bash', () => {
  const GIT_BASH = 'bash=5.2.37(1)-release\nMINGW64_NT-10.0'
  const WSL = { 'C:\\Windows\\System32\\bash.exe': 'bash=5.1.16\nLinux' }

  test("is Git's, by the registry, git.exe or the usual folders", async () => {
    const files = { ...WSL, 'D:\\Git\\cmd\\git.exe': '', 'D:\\Git\\bin\\bash.exe': GIT_BASH }
    for (const search of [
      { env: { Path: 'C:\\Windows\\System32;D:\\Git\\cmd' } },
      { registry: { 'HKCU\\SOFTWARE\\GitForWindows': 'D:\\Git' } },
      { settings: { gitBash: 'D:\\Git\\git-bash.exe' } },
    ])
      expect(await find(BASH, files, search)).toMatchObject({ path: 'D:\\Git\\bin\\bash.exe', version: '5.2.37' })
    expect((await find(BASH, { [`${LOCAL}\\Programs\\Git\\bin\\bash.exe`]: GIT_BASH })).version).toBe('5.2.37')
  })

  test("is never WSL's, which is not even started, nor Cygwin's", async () => {
    expect(await find(BASH, WSL, { env: { Path: 'C:\\Windows\\System32' } })).toEqual({ asked: [] })
    expect(await find(BASH, WSL, { settings: { gitBash: 'C:\\Windows\\System32\\bash.exe' } })).toMatchObject({
      problem: expect.stringContaining('WSL'),
      asked: [],
    })
    expect(
      (await find(BASH, { 'C:\\cyg\\bin\\bash.exe': 'bash=5.2\nCYGWIN_NT' }, { settings: { gitBash: 'C:\\cyg' } }))
        .problem,
    ).toContain('not Git Bash')
  })
})

describe('Python', () => {
  const env = { Path: `${STORE};C:\\Windows;C:\\Py` }
  const stubs = { [`${STORE}\\python.exe`]: null, [`${STORE}\\python3.exe`]: null }

  test("is the interpreter behind py -3, and never the Store's stub", async () => {
    const real = 'python=3.12.4 C:\\Py\\python.exe'
    expect(await find(PYTHON, { ...stubs, 'C:\\Windows\\py.exe': real }, { env })).toEqual({
      path: 'C:\\Py\\python.exe',
      version: '3.12.4',
      asked: [['C:\\Windows\\py.exe', '-3']],
    })
    expect(
      (await find(PYTHON, { ...stubs, 'C:\\Windows\\py.exe': null, 'C:\\Py\\python.exe': real }, { env })).version,
    ).toBe('3.12.4')
    expect((await find(PYTHON, stubs, { env })).problem).toContain('stub')
  })

  test('may be a real one from the Store', async () => {
    expect(
      (await find(PYTHON, { [`${STORE}\\python.exe`]: `python=3.13.0 ${STORE}\\PSF\\python.exe` }, { env })).version,
    ).toBe('3.13.0')
  })
})

describe('Godot', () => {
  const EDITOR = '4.3.stable.mono.official\n  --import'

  test("is winget's .NET build, through its console wrapper", async () => {
    const packages = `${LOCAL}\\Microsoft\\WinGet\\Packages`
    const mono = `${packages}\\GodotEngine.GodotEngine.Mono_x\\Godot_v4.3-stable_mono_win64\\Godot_v4.3-stable_mono_win64`
    const files = {
      [`${packages}\\GodotEngine.GodotEngine_x\\Godot_v4.4-stable_win64.exe`]: EDITOR,
      [`${mono}.exe`]: EDITOR,
      [`${mono}_console.exe`]: EDITOR,
    }
    expect((await find(GODOT, files)).path).toBe(`${mono}_console.exe`)
    expect(await find(GODOT, files, { env: { GODOT_BIN: `${mono}.exe` } })).toMatchObject({
      path: `${mono}_console.exe`,
      source: 'GODOT_BIN',
    })
  })

  test('must be able to import', async () => {
    expect((await find(GODOT, { 'C:\\g\\godot.exe': '3.5.3.stable' }, { env: { Path: 'C:\\g' } })).problem).toContain(
      'no --import',
    )
  })
})

import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { addonStatus, installAddon } from '../../../../src/engine/adapters/godot/addon'
import { extendRig } from '../../../../src/engine/core/geometry/extend-rig'
import { readSkinnedGarment } from '../../../../src/engine/io/gltf/read-skinned'
import { writeGlb } from '../../../../src/engine/io/gltf/write-glb'
import { DRIVER_KEY } from '../../../../src/shared/driver'
import { SWING_KEY } from '../../../../src/shared/swing'
import { fixtureBody } from '../../../helpers/fixture'
import { hasStandIns, standInGame } from '../../../helpers/game'
import { tempFolder } from '../../../helpers/temp-folder'
import { skirtInGame } from './in-game'

const [CFG, SCRIPT] = ['plugin.cfg', 'garments.gd'].map((name) => `addons/garment_studio/${name}`)
const setVersion = (game, version) => game.write(CFG, game.read(CFG).replace(/version=".*"/, `version="${version}"`))

describe('installing the add-on', () => {
  test('writes its own folder alone, and keeps a copy of a file that someone changed', async () => {
    const game = standInGame(tempFolder(), { scripts: false })
    expect(addonStatus(game.root).state).toBe('missing')
    expect(await installAddon(game.path('project.godot'))).toMatchObject({
      state: 'current',
      hasAutoload: false,
      kept: [],
    })
    expect([readdirSync(game.root), game.read('project.godot')]).toEqual([
      ['addons', 'project.godot'],
      'config_version=5\n',
    ])
    game.write(SCRIPT, `\ufeff${game.read(SCRIPT).replaceAll('\n', '\r\n')}`)
    expect(await installAddon(game.root)).toMatchObject({ written: 0 })
    game.write(SCRIPT, '# Mine')
    expect(addonStatus(game.root).state).toBe('changed')
    const { kept, state } = await installAddon(game.root)
    expect([state, kept.map((copy) => readFileSync(copy, 'utf8'))]).toEqual(['current', ['# Mine']])
    game.write('project.godot', '[autoload]\r\nGarmentStudio="*res://addons/garment_studio/auto_drive.gd"\r\n')
    expect(addonStatus(game.root).hasAutoload).toBe(true)
  })

  test('refuses a folder that is no project, and a game that has a newer add-on', async () => {
    await expect(installAddon(tempFolder())).rejects.toThrow('no project.godot')
    const game = standInGame(tempFolder(), { scripts: false })
    await installAddon(game.root)
    setVersion(game, '0.10.0')
    await expect(installAddon(game.root)).rejects.toThrow('newer')
  })
})

test('G8 fails a garment that needs the add-on until the game has a usable one', async () => {
  const { run, game, glb, report } = await skirtInGame()
  const faults = async () => {
    expect((await run({ from: 'register' })).problem).toBeUndefined()
    return report('g8')
      .failures.map(({ detail }) => detail)
      .join()
  }
  await run()
  expect(await faults()).toBe('')
  const body = fixtureBody()
  const { parts, materials } = await readSkinnedGarment(glb, body)
  const meshes = (extras) => [{ name: 'GARM_Skirt', mesh: parts[0].mesh, skin: parts[0].skin, extras }]
  writeFileSync(glb, await writeGlb({ rig: body.rig, materials, meshes: meshes({ [DRIVER_KEY]: { version: 1 } }) }))
  expect(await faults()).toMatch(/corrective shapes\. The game does not have it.*garment godot install/)
  const strand = { name: 'Strand', parent: 0, translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] }
  const rig = extendRig(body.rig, [strand])
  writeFileSync(glb, await writeGlb({ rig, materials, meshes: meshes({}) }))
  expect(await faults()).toContain('The wearer lacks Strand')
  writeFileSync(glb, await writeGlb({ rig, materials, meshes: meshes({ [SWING_KEY]: { version: 1 } }) }))
  expect(await faults()).toContain('swinging cloth')
  await installAddon(game.root)
  const isUnused = async () => [
    await faults(),
    report('g8').warnings.join().includes('nothing in the game seems to use'),
  ]
  expect(await isUnused()).toEqual(['', true])
  game.write('Wardrobe.cs', `GD.Load<GDScript>("res://${SCRIPT}").Call("wear", skeleton, skirt);`)
  expect(await isUnused()).toEqual(['', false])
  game.write('project.godot', 'config/features=PackedStringArray("4.3", "C#")\n')
  expect(await faults()).toContain('the game is on 4.3')
  rmSync(game.path(SCRIPT))
  expect(await faults()).toContain('lacks some of its files')
  setVersion(game, '0.2.9')
  expect(await faults()).toContain('too old')
})

test.skipIf(!hasStandIns)(
  'verify exits with 3 when Godot ends without drawing the frames',
  async ({ onTestFinished }) => {
    const { run, game } = await skirtInGame({ scripts: false })
    await installAddon(game.root)
    writeFileSync(game.path('godot'), '#!/bin/sh\necho 4.4.1.stable --import\n', { mode: 0o755 })
    vi.stubEnv('GODOT', game.path('godot'))
    onTestFinished(() => void vi.unstubAllEnvs())
    await run()
    const { exitCode, problem } = await run({ from: 'verify' })
    expect([exitCode, problem.message]).toEqual([3, expect.stringContaining('before the test bed had drawn')])
  },
)

import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fillTemplate } from '../../../../src/engine/adapters/godot/csharp'
import { nodeNameFault } from '../../../../src/engine/core/names/godot-names'
import { fixtureBody } from '../../../helpers/fixture'
import { writeBodyFile } from '../../../helpers/fixture-files'
import { skirtInGame } from './in-game'

const CATALOG = `\ufeffenum OutfitSlot { Body = 0, Legs, /* gone: Cape, */ Tail }\r
string BaseDirFor(string set) => set switch {\r
  // "Kapahaka" => "res://old",\r
  "Peasant" => "res://assets/peasant",\r
  "Kapahaka Modern" => "res://assets/modern",\r
};\r
void Fill() { Add("taken", "Hat", "Peasant", "Head", "Male", "hat.glb"); }\r
`

describe('a template', () => {
  const fill = (template, name) => fillTemplate(template, { name }, {})

  test('keeps any text inside its string', () => {
    const anyText = fc.string({
      unit: fc.oneof(fc.constantFrom(...'"\\\n\u2028\u0085{}$'), fc.string({ unit: 'binary', maxLength: 1 })),
    })
    fc.assert(
      fc.property(anyText, (text) => {
        const literal = fill('"{name}"', text)
        expect(JSON.parse(literal)).toBe(text)
        expect(literal).not.toMatch(/[\u0085\u2028\u2029]/)
      }),
      { seed: 4 },
    )
  })

  test('knows verbatim and interpolated strings, and takes only a name outside quotes', () => {
    expect(fill('@"{name}" + $"{name}"', 'a"\\{')).toBe('@"a""\\{" + $"a\\"\\\\{{"')
    expect(fill('Set.{name}', 'Kākahu')).toBe('Set.Kākahu')
    expect(() => fill('Set.{name}', 'a); Quit(')).toThrow('not a name or a number')
    expect(() => fill('"{nmae}"', '')).toThrow('Did you mean "name"?')
  })
})

describe('register', () => {
  test("emits the lines, with the set's case only while it is new, and edits nothing", async () => {
    const { run, read, game, configure } = await skirtInGame({ config: { catalog: { name: 'The "best" piupiu' } } })
    game.write('src/Catalog.cs', CATALOG)
    expect((await run({ to: 'register' })).exitCode).toBe(0)
    expect(read('register.cs.txt')).toContain(
      'Add("female_kapahaka_legs", "The \\"best\\" piupiu", "Kapahaka", "Legs", "Female", "Female_Kapahaka_Legs.glb");',
    )
    expect(read('register.cs.txt')).toContain('"Kapahaka" => "res://assets/kākahu",')
    expect(game.read('src/Catalog.cs')).toBe(CATALOG)
    game.write('src/Catalog.cs', CATALOG + read('register.cs.txt'))
    expect((await run({ from: 'register' })).exitCode).toBe(0)
    expect(read('register.cs.txt')).not.toContain('=>')
    configure({ catalog: { template: 'Add(Slot.{slot}, {gender_index}, "{path}", {price});', values: { price: 12 } } })
    await run({ from: 'register' })
    expect(read('register.cs.txt')).toContain('Add(Slot.Legs, 1, "res://assets/kākahu/Female_Kapahaka_Legs.glb", 12);')
  })

  test("follows the game's own Add, says when it has to guess, and G8 fails a line of the wrong length", async () => {
    const { run, read, report, game, configure } = await skirtInGame()
    await run({ to: 'register' })
    expect(read('register.cs.txt')).toMatch(/is a guess\.\nAdd\(.*is a guess\.\n"Kapahaka"/s)
    game.write(
      'src/Catalog.cs',
      `void Add(string id, string name, OutfitSlot slot, int gender, string set) {}
       string BaseDirFor(string set) { switch (set) { case "Peasant": return "res://peasant/"; } }`,
    )
    expect((await run({ from: 'register' })).exitCode).toBe(0)
    expect(read('register.cs.txt').match(/^\w.*|.*guess.*/gm)).toEqual([
      'Add("female_kapahaka_legs", "Kapahaka Legs", OutfitSlot.Legs, 1, "Kapahaka");',
      'case "Kapahaka": return "res://assets/kākahu/";',
    ])
    configure({ catalog: { template: 'Add("{id}", "{name}", "{set}", "{slot}", "{gender}", "{file}");' } })
    expect((await run({ from: 'register' })).exitCode).toBe(2)
    expect(report('g8').failures).toMatchObject([{ rule: 'arity', detail: expect.stringContaining('6 arguments') }])
  })

  test('gives a placeholder and a loud note for a folder outside the game', async () => {
    const { run, read, game } = await skirtInGame({ config: { export: { out_dir: 'out' } } })
    const warnings = []
    const emit = (event) => event.level === 'warn' && warnings.push(event.message)
    expect((await run({ to: 'register', gameDir: game.root }, { emit })).exitCode).toBe(0)
    expect(read('register.cs.txt')).toMatch(/^\/\/ !!! NOTE.*OUTSIDE[\s\S]*"res:\/\/PLACEHOLDER/)
    expect(warnings.join()).toContain('OUTSIDE the game repo')
  })
})

test("Godot's suffixes count before a number too, and anywhere after a dollar sign", () => {
  const isSpecial = (name) => nodeNameFault(name, []) !== undefined
  const special = ['Shirt_Col', 'Shirt_col2', 'Shirt-noimp.001', 'Cape_rigid_1', 'Shirt$colour']
  expect([...special, 'Shirt_Collar', 'Col_2_left', 'Protocol'].filter(isSpecial)).toEqual(special)
})

describe('G8', () => {
  const found = async (skirt, request = { to: 'register' }) => {
    expect((await skirt.run(request)).problem).toBeUndefined()
    return skirt.report('g8').failures.map(({ rule, detail }) => `${rule}: ${detail}`)
  }

  test('finds ids that other garments or the game have', async () => {
    const skirt = await skirtInGame({ config: { catalog: { id: 'taken' } } })
    skirt.game.write('src/Catalog.cs', CATALOG)
    skirt.configure({ export: { set: 'Other' } }, 'twin')
    skirt.configure({ export: { set: 'Third' }, catalog: { id: 'TAKEN' } }, 'upper')
    expect(await found(skirt)).toEqual([
      expect.stringContaining('also that of twin.json'),
      expect.stringContaining('clashes with "TAKEN"'),
      expect.stringContaining('The game already gives'),
    ])
  })

  test("finds an unknown slot, by the game's enum where there is one, and a name that Godot acts on", async () => {
    const skirt = await skirtInGame({ config: { parts: { Skirt: { slot: 'Tail' } } } })
    expect(await found(skirt)).toEqual([expect.stringContaining('slot: The slot "Tail"')])
    skirt.game.write('src/Catalog.cs', CATALOG)
    skirt.configure({ parts: { Skirt: null, Skirt_Col: { slot: 'Tail' } } })
    expect(await found(skirt)).toEqual([expect.stringContaining('name: Godot converts or deletes GARM_Skirt_Col')])
  })

  test('finds a wrong gender, and bones that the wearer lacks or spells otherwise', async () => {
    const skirt = await skirtInGame({ config: { catalog: { wearer: 'HeroMale.glb' } } })
    const body = fixtureBody()
    const names = body.rig.names.map((name) => (name === 'ThighL' ? 'thighl' : name))
    await writeBodyFile(join(skirt.workspace, 'HeroMale.glb'), { ...body, rig: { ...body.rig, names } })
    expect(await found(skirt)).toEqual([
      expect.stringContaining('is a male body'),
      expect.stringContaining('lacks ThighL'),
    ])
    skirt.configure({ export: { gender: 'Woman' }, catalog: null })
    expect(await found(skirt)).toEqual([expect.stringContaining('not "Woman"')])
  })

  test('finds letter case that differs from the disk, and a missing file', async () => {
    const skirt = await skirtInGame()
    await skirt.run()
    const recased = skirt.glb.replace('Legs.glb', 'legs.glb')
    renameSync(skirt.glb, recased)
    expect(await found(skirt, { from: 'register' })).toEqual([expect.stringContaining('case: ')])
    rmSync(recased)
    expect(await found(skirt, { from: 'register' })).toEqual([expect.stringContaining('missing: ')])
  })
})

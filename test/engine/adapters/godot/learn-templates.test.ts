import { expect, test } from 'vitest'
import { learnAdd, learnBaseDir } from '../../../../src/engine/adapters/godot/learn-templates'
import { arityFaults } from '../../../../src/engine/adapters/godot/lint-entries'

const SETS = 'string BaseDirFor(string s) => s switch { "Peasant" => "res://p", _ => "res://other" };\n'

test.each([
  [
    `void Add(string id, string displayName, OutfitSlot slot, int gender, string set) { _all.Add(id, new Item("x")); }
     Add("hat, \\"big\\")", "Hat", OutfitSlot.Head, 0, "Peasant");`,
    'Add("{id}", "{name}", OutfitSlot.{slot}, {gender_index}, "{set}");',
    0,
  ],
  [
    'private static void Add(string setId, OutfitSlot slot, Gender gender, string fileName, int price = 0) => Go();',
    'Add("{set}", OutfitSlot.{slot}, Gender.{gender_word}, "{file}");',
    0,
  ],
  [
    'Add("hat", "peasant", "head", "male",\n "res://p/Hat.glb");',
    'Add("{id}", "{set_lower}", "{slot_lower}", "{gender_word_lower}", "{path}");',
    0,
  ],
  [
    'Add("hat", OutfitSet.Peasant, isFemale: false, price: 12, tags: new[] { 1, 2 });',
    'Add("{id}", OutfitSet.{set_identifier}, isFemale: {is_female}, price: 12, tags: new[] { 1, 2 });',
    2,
  ],
  [
    'names.Add("x"); Items.Add(new Item("hat", "A hat", Slot.Head) );',
    'Items.Add(new Item("{id}", "{name}", Slot.{slot}));',
    1,
  ],
  ['void Add(string id, Dictionary<string, int> stats) {}', 'Add("{id}", default);', 1],
])('the Add line is learnt from %s', (code, template, guesses) => {
  const learnt = learnAdd({ code: SETS + code })
  expect([learnt?.template, learnt?.guesses.length]).toEqual([template, guesses])
  expect(arityFaults([template], { code })).toEqual([])
})

test.each([
  ['"A" or "B" => "res://a/",', '"{set}" => "{dir}/",'],
  ['case "A":\r\n case "B":\r\n return "res://a";', 'case "{set}": return "{dir}";'],
  ['if (set == "a") return "res://a";', 'if (set == "{set_lower}") return "{dir}";'],
  ['OutfitSet.A => "res://a",', 'OutfitSet.{set_identifier} => "{dir}",'],
  ['["A"] = "res://a"', '["{set}"] = "{dir}",'],
  ['{ "A", "res://a" }, { "Icon", "res://icon.png" }', '{ "{set}", "{dir}" },'],
  ['_ => "res://a"', undefined],
])('the BaseDirFor case is learnt from %s', (code, template) => {
  expect(learnBaseDir({ code })?.template).toBe(template)
})

test("a line's arguments are counted against the declaration, or else against the game's calls", () => {
  const isWrong = (code) => arityFaults(['Add("a", "b, c", F(1, 2));'], { code }).length > 0
  const wrong = ['void Add(string a, string b) {}', 'void Add(A a, B b, C c, D d) {}', 'Add("a", 2);']
  const right = ['void Add(A a, params B[] b) {}', 'void Add(A a, B b, C c, int d = 0) {}', 'Add("a", 2, 3);', '']
  expect([...wrong, ...right].filter(isWrong)).toEqual(wrong)
})

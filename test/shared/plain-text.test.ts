import fc from 'fast-check'
import { expect, it } from 'vitest'
import { guessedClipNote } from '../../src/shared/clip-coverage'
import { boneName, clipName, distinctNames, failureText } from '../../src/shared/plain-names'
import { changeText, plainText } from '../../src/shared/plain-text'

it.each([
  ['thumb_02_r', 'Right thumb 2'],
  ['upperarm_twist_01_l', 'Left upper arm twist 1'],
  ['mixamorig:LeftUpLeg', 'Left thigh'],
  ['J_Bip_C_Hips', 'Hips'],
  ['String_03', 'String 03'],
])('names the bone %s', (bone, name) => expect(boneName(bone)).toBe(name))

it('names clips, and keeps the ids of two that would share a name', () => {
  const names = distinctNames(['Jog_Fwd_Loop', 'Rig|SwordAttack', 'Roll_RM', 'Idle', 'Idle_Loop'], clipName)
  expect([...names.values()]).toEqual(['Jog forward', 'Sword attack', 'Roll (root motion)', 'Idle', 'Idle_Loop'])
  const areDistinct = fc.property(fc.uniqueArray(fc.stringMatching(/^(Walk|walk|_|Loop|Fwd){1,3}$/)), (ids) => {
    expect(new Set(distinctNames(ids, clipName).values()).size).toBe(ids.length)
  })
  fc.assert(areDistinct, { seed: 1 })
})

it('gives parts of the body for the bones of a failure', () => {
  const bones = ['spine_03', 'thumb_02_r', 'pinky_02_r']
  expect(failureText({ detail: `9 mm deep, at ${bones.join(', ')}`, bones })).toBe(
    '9 mm deep, at the torso, the right hand',
  )
})

it.each([
  ['Dress, Idle[Idle_Loop]@9: bare', 'Dress, Idle, frame 9: bare'],
  ['budget, G5 failed.', 'Triangles and outline, Fit in motion (G5) failed.'],
  ['The last run ended before reduce.', 'The last run ended before “Reduce triangles”.'],
  [
    'No bones that we recognise for arm_raise_70, twist_35_l.',
    'No bones that we recognise for Arm raise 70°; Twist 35°, left.',
  ],
  ['census to fit only', 'Read the mesh to Lift off the skin only'],
  ['Give it its own export.out_dir.', 'Give it its own “Output folder”.'],
  ['Take it out of ignore_parts, or check "align".', 'Take it out of “Ignored parts”, or check “Alignment”.'],
  [
    'Sitting_Idle_Loop leaves the bones under the garment still (thigh_l, calf_r).',
    'Sitting idle leaves the bones under the garment still (Left thigh, Right shin).',
  ],
  [
    guessedClipNote('Idle', 'Sword_Idle'),
    'No clip is named Idle, so Sword idle was taken as a guess. Confirm it, or name another, with “Clip aliases” in the Config tab.',
  ],
  ['Give it more, or set "bake": true.', 'Give it more, or set “Bake textures” to on.'],
  ['Agree under Settings, or with "garment wardrobe editor set openai --agree".', 'Agree under Settings.'],
  ['Enter it under Settings, or with the variable OPENAI_API_KEY.', 'Enter it under Settings.'],
  ['Bless them in the Game tab or with --bless-baseline.', 'Bless them in the Game tab.'],
  ['Choose in the tab, or with: garment blender <config> --edits keep (or discard).', 'Choose in the tab.'],
  [
    'They were made on other inputs than skin has now: a.obj changed.',
    'They were made before this change: a.obj changed.',
  ],
])('rewords %s', (text, plain) => expect(plainText(text)).toBe(plain))

it.each([
  'out/G5/skin.json is missing',
  'C:\\G5\\max_verts.obj changed',
  'The fit is tight, so export only what shows.',
  'Did you mean "max_verts"?',
  'Fit in motion (G5) failed.',
])('leaves %s alone', (text) => expect(plainText(text)).toBe(text))

it.each([
  ['parts.Skirt.tris', 2200, 3000, 'Triangles of Skirt went from 2,200 to 3,000'],
  ['skin.correctives', false, true, 'Corrective shapes was turned on'],
  ['skin.repair_clips', ['Idle', 'Walk'], ['Walk', 'Jog_Fwd_Loop'], 'Repair clips gained Jog forward and lost Idle'],
  ['export.lods', null, [0.5], 'Levels of detail in Export was set to 50%'],
  ['parts.Skirt.weights', 'rigid:pelvis', 'auto', 'Weights of Skirt went from Pinned to Hips to Automatic'],
  ['game_dir', '../game', null, "The game's folder changed"],
  ['parts.Belt', {}, null, 'Belt in Parts was removed'],
])('says what became of %s', (key, before, now, text) =>
  expect(changeText({ text: '', setting: { path: key.split('.'), before, now } })).toBe(text),
)

/** What an artist calls each step, clip, pose and bone. Files and the command line keep the ids. */
import type { StepId } from './events'
import type { GateFailure } from './reports'
import { stepLabel } from './steps'

/** A stage is named for what it does, and a gate for what it looks at. */
export const STEP_NAMES: Record<StepId, string> = {
  draft: 'Cut the pattern',
  drape: 'Drape',
  g1: 'Drape placement',
  publish: 'Keep the drape',
  census: 'Read the mesh',
  g2: 'Source pieces',
  prepare: 'Place on the body',
  fit: 'Lift off the skin',
  g3: 'Fit at rest',
  reduce: 'Reduce triangles',
  budget: 'Triangles and outline',
  bake: 'Bake textures',
  likeness: 'Likeness to the source',
  skin: 'Weight to the bones',
  unshaped: 'First look in motion',
  correctives: 'Corrective shapes',
  g5: 'Fit in motion',
  export: 'Export',
  lods: 'Levels of detail',
  register: 'Catalogue lines',
  g8: 'Catalogue entry',
  import: 'Import in Godot',
  g7: 'Game import',
  verify: 'Capture in Godot',
  g6: 'Look in the game',
}

/** A step's name for use in a sentence. A numbered gate has its number beside it: `Fit in motion (G5)`. */
export function stepName(id: StepId): string {
  return /^g\d$/.test(id) ? `${STEP_NAMES[id]} (${stepLabel(id)})` : STEP_NAMES[id]
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)

/** Splits a name at its separators, and where a capital or a digit follows a small letter. */
const wordsOf = (name: string): string[] => name.split(/[\s_.-]+|(?<=[a-z])(?=[A-Z\d])/).filter(Boolean)

const CLIP_WORDS = new Map(Object.entries({ fwd: 'forward', bwd: 'backward', rm: '(root motion)', tpose: 'T-pose' }))

/** `Jog_Fwd_Loop` is "Jog forward". Blender puts the armature's name and a bar before a clip's own. */
export function clipName(clip: string): string {
  const words = wordsOf(clip.slice(clip.lastIndexOf('|') + 1)).map((word) => word.toLowerCase())
  const kept = words.filter((word, index) => word !== 'loop' || index === 0)
  return capitalised(kept.map((word) => CLIP_WORDS.get(word) ?? word).join(' ')) || clip
}

/** `Walk[Walk_Loop]@13` is "Walk, frame 13", and `Synthetic:arm_raise_70` is "Arm raise 70°". */
export function frameName(label: string): string {
  if (label === 'rest') return 'Rest pose'
  const clip = /^(.*?)(?:\[.*\])?@([\d.]+)$/.exec(label)
  if (clip) return `${clipName(clip[1])}, frame ${clip[2]}`
  const pose = label.replace(/^Synthetic:/, '').replace(/_(\d+)/, ' $1°')
  return capitalised(pose.replace(/_l$/, ', left').replace(/_r$/, ', right').replaceAll('_', ' '))
}

/** A bone's name, and the part of the body that shows there if that has another. The first match counts. */
const BONES: [pattern: RegExp, bone: string, part?: string][] = [
  [/thumb/, 'thumb', 'hand'],
  [/index/, 'index finger', 'hand'],
  [/\bmiddle/, 'middle finger', 'hand'],
  [/\bring/, 'ring finger', 'hand'],
  [/pinky|little/, 'little finger', 'hand'],
  [/finger/, 'finger', 'hand'],
  [/hand/, 'hand'],
  [/thigh|up(per)? ?leg/, 'thigh'],
  [/calf|shin|knee|leg/, 'shin', 'knee'],
  [/ball|toe/, 'toes', 'foot'],
  [/foot/, 'foot'],
  [/(lower|fore) ?arm/, 'forearm'],
  [/clavicle|shoulder/, 'shoulder'],
  [/arm(?!ature)/, 'upper arm'],
  [/pelvis|hip/, 'hips', 'hip'],
  [/spine/, 'spine', 'torso'],
  [/chest|breast/, 'chest', 'torso'],
  [/neck/, 'neck'],
  [/head/, 'head'],
]

function readBone(name: string): { side?: string; bone?: string; part?: string; words: string[] } {
  const words = wordsOf(name.slice(name.lastIndexOf(':') + 1)).map((word) => word.toLowerCase())
  const letter = words.find((word) => /^([lr]|left|right)$/.test(word))?.[0]
  const [, bone, part = bone] = BONES.find(([pattern]) => pattern.test(words.join(' '))) ?? []
  return { side: letter && (letter === 'l' ? 'left' : 'right'), bone, part, words }
}

/** `thumb_02_r` is "Right thumb 2". A bone of no known kind keeps its own words. */
export function boneName(name: string): string {
  const { side, bone, words } = readBone(name)
  if (!bone) return capitalised(words.join(' ')) || name
  const marks = words.flatMap((word) =>
    /^\d+$/.test(word) ? Number(word) : /^(twist|leaf|end)$/.test(word) ? word : [],
  )
  return capitalised([side, bone, ...marks].filter((word) => word !== undefined).join(' '))
}

/** `thigh_l` and `mixamorig:LeftUpLeg` are both "the left thigh". */
export function bodyPartName(bone = ''): string {
  const { side, part } = readBone(bone)
  return ['the', part && side, part ?? 'body'].filter(Boolean).join(' ')
}

/** Names each id of a list. Ids that would share a name keep their own, so that they can be told apart. */
export function distinctNames(ids: string[], nameOf: (id: string) => string): Map<string, string> {
  const names = new Map(ids.map((id) => [id, nameOf(id)]))
  const uses = new Map<string, number>()
  for (const name of names.values()) uses.set(name, (uses.get(name) ?? 0) + 1)
  const isFree = (id: string, name: string): boolean => uses.get(name) === 1 && (name === id || !names.has(name))
  return new Map([...names].map(([id, name]) => [id, isFree(id, name) ? name : id]))
}

/** A gate's own sentence about a failure, with parts of the body in place of its bones. */
export function failureText({ detail, bones = [] }: Pick<GateFailure, 'detail' | 'bones'>): string {
  if (bones.length === 0) return detail
  return detail.replace(`at ${bones.join(', ')}`, () => `at ${[...new Set(bones.map(bodyPartName))].join(', ')}`)
}

/** The words that the CLI and the app use for a character. */
import { type BoneSource, type Character, HUMAN_BONES, type HumanBone, type Placement } from './character'

export const UNIT_NAMES = new Map([
  [1, 'metres'],
  [0.1, 'decimetres'],
  [0.01, 'centimetres'],
  [0.001, 'millimetres'],
  [0.0254, 'inches'],
])
const FACING_NAMES = new Map([
  [0, '+Z'],
  [90, '+X'],
  [180, '-Z'],
  [270, '-X'],
])
export const SOURCE_WORDS: Record<BoneSource, string> = {
  config: 'the config',
  vrm: 'the VRM map',
  name: 'names',
  shape: "the skeleton's shape",
}

export function boneTitle(bone: HumanBone): string {
  return bone.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (letter) => letter.toUpperCase())
}

export const unitText = (metres: number): string => UNIT_NAMES.get(metres) ?? `units of ${metres} m`
export const facingText = ({ facing_deg, up }: Omit<Placement, 'metres_per_unit'>): string =>
  (up === '+y' && FACING_NAMES.get(facing_deg)) || `${facing_deg}°`

/** Such as "1.78 m tall, in centimetres, facing -Z". */
export function placementText(character: Character): string {
  const { height_m, metres_per_unit, up } = character
  const standing = up === '+y' ? '' : `, ${up.toUpperCase()} up`
  return `${height_m.toFixed(2)} m tall, in ${unitText(metres_per_unit)}${standing}, facing ${facingText(character)}`
}

/** A line for the body as a whole, and one for the meshes that are not plain skin. */
export function characterSummary(character: Character): string[] {
  const found = Object.values(character.bones)
  const sources = [...new Set(found.map(({ source }) => SOURCE_WORDS[source]))].join(' and ')
  const bones = `${found.length} of ${HUMAN_BONES.length} humanoid bones${sources && `, from ${sources}`}`
  const listed = (isSkin: boolean): string =>
    character.surfaces.flatMap((one) => (one.reason && one.isSkin === isSkin ? [one.name] : [])).join(', ')
  return [
    `Body: ${placementText(character)}; ${bones}`,
    ...(listed(false) ? [`Not skin: ${listed(false)}`] : []),
    ...(listed(true) ? [`Counted as skin, since there is none under it: ${listed(true)}`] : []),
  ]
}

import { resolve } from 'node:path'
import type { Command } from 'commander'
import { InputError } from '../../shared/errors'
import { EXIT } from '../../shared/events'
import type { Refusal } from '../../shared/wardrobe/codes'
import {
  awaitsAnswer,
  caveatOf,
  doubtsOf,
  nextStep,
  ROLE_LABELS,
  seemsToShowEyewear,
} from '../../shared/wardrobe/guidance'
import { FITS, type ImageReference, type PrimaryRole } from '../../shared/wardrobe/records'
import { oneOf, repeated } from '../options'
import { act, type Common, listOf, lowerCase, print, profileCommand, wardrobeCommand } from './common'

const ROLES = {
  front: 'canonical_front',
  side: 'body_side',
  back: 'body_back',
  three_quarter: 'body_three_quarter',
  face1: 'face_primary_1',
  face2: 'face_primary_2',
  supplemental: 'supplemental',
} as const
const POSE_HELP = 'relaxed, stride, reach, rest, or a clip and its time such as Walk@0.4'
const NO_EYEWEAR_HELP = 'you have looked, and nobody wears glasses in the photos'
const SAME_PERSON_HELP = 'you have looked, and a photo with no face to compare shows the same person'

interface CreateOptions extends Common {
  body?: string
  anim?: string[]
  pose?: string
  front?: string
  face?: string[]
  side?: string
  back?: string
  threeQuarter?: string
  /** False after `--no-eyewear`. */
  eyewear: boolean
  samePerson?: boolean
}

export function registerProfiles(wardrobe: Command): void {
  const profile = wardrobe.command('profile').description('manage the profiles of those who are dressed')
  wardrobeCommand(profile, 'create <name>', 'make a profile from a body or from photos, and switch to it')
    .option('--body <glb>', "a character's body")
    .option('--anim <pack>', 'clips to take poses from', repeated)
    .option('--pose <pose>', POSE_HELP)
    .option('--front <photo>', 'the whole body from the front')
    .option('--face <photo>', 'the face; give two', repeated)
    .option('--side <photo>', 'the whole body from the side')
    .option('--back <photo>', 'the whole body from behind')
    .option('--three-quarter <photo>', 'the whole body, half turned')
    .option('--no-eyewear', NO_EYEWEAR_HELP)
    .option('--same-person', SAME_PERSON_HELP)
    .action(create)
  wardrobeCommand(profile, 'list', 'list the profiles').action(async (options: Common) => {
    const { profiles } = await act(options, 'overview', {})
    print(
      options,
      { fashion_profiles: profiles },
      profiles.map((one) => `${one.active ? '*' : ' '} ${one.profile_id}  ${one.display_name} (${one.kind})`),
    )
  })
  wardrobeCommand(profile, 'show [name]', 'show a profile and its next step').action((name, options) =>
    show({ ...options, profile: name }),
  )
  wardrobeCommand(profile, 'switch <name>', 'make a profile the active one').action(async (name, options) => {
    await act(options, 'switchProfile', { profile: name })
    await show(options)
  })
  profileCommand(profile, 'update', 'change a name, a pose or preferences')
    .option('--name <name>', 'a new name')
    .option('--pose <pose>', POSE_HELP)
    .option('--anim <pack>', 'clips to take poses from', repeated)
    .option('--like <colors>', 'colours that score higher', listOf(lowerCase))
    .option('--avoid <colors>', 'colours that score lower', listOf(lowerCase))
    .option('--fit <fit>', FITS.join(', '), oneOf(FITS))
    .action(async (options) => {
      const { name, pose, fit, like, avoid } = options
      const changes = { name, pose, fit, liked_colors: like, avoided_colors: avoid }
      const { profile_id } = await act(options, 'updateProfile', { ...changes, packs: absolute(options.anim) })
      await show({ ...options, profile: profile_id })
    })
  wardrobeCommand(profile, 'delete <name>', 'delete a profile with all its records and images').action(
    async (name, options) => {
      const deleted = await act(options, 'deleteProfile', { profile: name })
      print(options, { deleted_profile_id: deleted.profile_id }, [`Deleted ${deleted.display_name} and its images.`])
    },
  )
  wardrobeCommand(wardrobe, 'sample', "add the sample's mannequin and garments").action(async (options) => {
    await act(options, 'addSample', {})
    await show(options)
  })
  registerReferences(wardrobe.command('reference').description("a photo profile's pictures"))
}

function registerReferences(reference: Command): void {
  const roles = Object.keys(ROLES) as (keyof typeof ROLES)[]
  profileCommand(reference, 'add <photo>', 'add or replace a reference')
    .requiredOption('--role <role>', roles.join(', '), oneOf(roles))
    .option('--no-eyewear', NO_EYEWEAR_HELP)
    .option('--same-person', SAME_PERSON_HELP)
    .action(async (path: string, options: CreateOptions & { role: keyof typeof ROLES }) => {
      await show(options, [
        await act(options, 'addReference', {
          path,
          role: ROLES[options.role],
          hasNoEyewear: !options.eyewear,
          isSamePerson: options.samePerson,
        }),
      ])
    })
  for (const [name, answer, description] of [
    ['confirm', 'confirmed', 'say that you have looked, and see this person without eyewear'],
    ['reject', 'eyewear', 'say that a photo shows eyewear, which rejects the photo'],
    ['disown', 'other_person', 'say that a photo shows somebody else, which rejects the photo'],
  ] as const) {
    profileCommand(reference, `${name} <id...>`, description).action(async (ids: string[], options) => {
      const answered: ImageReference[] = []
      for (const referenceId of ids) answered.push(await act(options, 'answerReference', { referenceId, answer }))
      await show(options, answered)
    })
  }
}

const absolute = (paths?: string[]): string[] | undefined => paths?.map((path) => resolve(path))

async function create(name: string, options: CreateOptions): Promise<void> {
  const { body, front, face = [], side, back, threeQuarter, pose } = options
  const photos: Partial<Record<PrimaryRole, string>> = {
    face_primary_1: face[0],
    face_primary_2: face[1],
    canonical_front: front,
    body_side: side,
    body_back: back,
    body_three_quarter: threeQuarter,
  }
  const isComplete = body ? !Object.values(photos).some(Boolean) : front && face.length === 2 && !pose
  if (!isComplete)
    throw new InputError({
      message: 'A profile is made from a body or from photos.',
      fix: 'Give --body, or else --front and two --face.',
    })
  const { references } = await (body
    ? act(options, 'createCharacterProfile', { name, bodyPath: body, pose, packs: absolute(options.anim) })
    : act(options, 'createPhotoProfile', {
        name,
        photos,
        hasNoEyewear: !options.eyewear,
        isSamePerson: options.samePerson,
      }))
  await show(options, references)
}

function refusalOf(offered: ImageReference[]): Refusal | undefined {
  const refused = offered.filter((reference) => reference.quality_status === 'replace')
  if (refused.length === 0) return eyewearDoubtOf(offered)
  return {
    code: refused.some((reference) => reference.eyewear_detected === true)
      ? 'REFERENCE_REJECTED_EYEWEAR'
      : 'REFERENCE_REJECTED',
    message: refused.map((one) => `${ROLE_LABELS[one.offered_role]}: ${one.quality_reasons.join(' ')}`).join(' '),
    fix: 'Replace it with "garment wardrobe reference add".',
  }
}

function eyewearDoubtOf(offered: ImageReference[]): Refusal | undefined {
  const doubted = offered.filter(seemsToShowEyewear)
  if (doubted.length === 0) return undefined
  return {
    code: 'REFERENCE_REJECTED_EYEWEAR',
    message: doubted.map((one) => `${ROLE_LABELS[one.offered_role]}: ${one.obstruction_notes.join(' ')}`).join(' '),
    fix: 'Replace it with "garment wardrobe reference add". If it shows no eyewear, use "reference confirm".',
  }
}

function referenceLine(reference: ImageReference): string {
  const doubt = awaitsAnswer(reference)
    ? [
        ...doubtsOf(reference),
        'If it shows this person without eyewear, use "garment wardrobe reference confirm".',
      ].join(' ')
    : ''
  return `  ${reference.reference_id}  ${ROLE_LABELS[reference.offered_role].padEnd(14)}${doubt || [reference.quality_status, caveatOf(reference)].filter(Boolean).join('. ')}`
}

async function show(options: Common, offered: ImageReference[] = []): Promise<void> {
  await act(options, 'noteHandoff', {})
  const { profile, references } = await act(options, 'profileContents', {})
  const error = refusalOf(offered)
  print(options, { fashion_profile: profile, image_references: references, error }, [
    `${profile.display_name} (${profile.kind}, ${profile.profile_id})`,
    ...references
      .filter((one) => one.role !== 'supplemental' || awaitsAnswer(one) || one.quality_status === 'replace')
      .map(referenceLine),
    error ? `${error.code}: ${error.message} ${error.fix}` : `Next: ${nextStep(profile, references)}`,
  ])
  if (error) process.exitCode = EXIT.error
}

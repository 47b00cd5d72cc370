import { join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { buildClip } from '../../../../src/engine/core/mannequin/rigging'
import { clipLibrary, isGuess } from '../../../../src/engine/core/names/clip-names'
import { blindSpots } from '../../../../src/engine/pipeline/signoff/rules'
import { clipCoverage, WHOLE_LIBRARY, wholeLibraryEdits } from '../../../../src/shared/clip-coverage'
import { penetrationSchema } from '../../../../src/shared/config/penetration'
import {
  fixtureBody,
  fixtureClip,
  fixtureGarment,
  fixturePose,
  fixtureRig,
  fixtureSkirt,
} from '../../../helpers/fixture'
import { writePackFile } from '../../../helpers/fixture-files'
import { checked, skinned } from '../../../helpers/skinned'
import { tempFolder } from '../../../helpers/temp-folder'

const body = fixtureBody()
const packOf = (clips, rig = fixtureRig()) => writePackFile(join(tempFolder(), 'pack.glb'), clips, rig)
const namesOf = ({ metrics }) => metrics.per_clip.map(({ name }) => name)
const spotsOf = (report, limits) => blindSpots({ expect: { penetration: penetrationSchema.parse(limits) } }, report)
let stiff
let library

beforeAll(async () => {
  stiff = await skinned(fixtureGarment(), body, { weights: 'rigid:Hips' })
  const degrees = { A_TPose: 0.001, Idle_Loop: 1, Walk_Loop: 25, Run: 44, Run_RM: 44, Swim_Fwd: 30, Swim_Idle: 2 }
  const clips = Object.entries(degrees).map(([name, swing]) => fixtureClip(name, swing))
  library = { anim_pack: await packOf(clips), clips: 'all', frames_per_clip: 4, count: 'visible' }
})

describe('"all"', () => {
  it('leaves out reference poses, and root-motion clips only where they have a twin', () => {
    const names = [
      'A_TPose',
      'Rest Pose',
      'T-Pose',
      'RESET',
      'Crawl',
      'Crawl RM',
      'Vault_RM',
      'Strike a Posey',
      'Compose',
      'Crawl',
    ]
    expect(clipLibrary(names)).toEqual(['Crawl', 'Vault_RM', 'Strike a Posey', 'Compose'])
  })

  it('gives a row a clip, worst first, and says how many of the library were checked', async () => {
    const report = await checked(stiff, body, library)
    expect(namesOf(report).slice(0, 3)).toEqual(['Run', 'Swim_Fwd', 'Walk_Loop'])
    expect(report.metrics.per_clip[0]).toMatchObject({
      frames: 4,
      failed_frames: 2,
      worst_poke_cm2: report.metrics.worst_poke_cm2,
    })
    expect(clipCoverage(report.metrics)).toBe('5 of 5 clips')
    expect(spotsOf(report, library)).toEqual([])
    expect(clipCoverage((await checked(stiff, body, { ...library, clips: ['Idle'] })).metrics)).toBe('1 of 5 clips')
  })

  it('is offered as edits to the deep profile, or to the key itself where that is pinned', () => {
    const pathsOf = (qc, clips = ['Walk']) =>
      wholeLibraryEdits({ qc, expect: { penetration: { clips } } }).map(({ path }) => path.join('.'))
    expect(pathsOf(undefined)).toEqual([
      'qc.deep.expect.penetration.clips',
      'qc.deep.expect.penetration.frames_per_clip',
    ])
    expect(pathsOf({ pin: ['clips'] })[0]).toBe('expect.penetration.clips')
    expect([pathsOf({ pin: [], deep: WHOLE_LIBRARY }), pathsOf({ pin: ['clips'] }, 'all')]).toEqual([[], []])
  })

  it('skips by pattern, but never a clip that is named, and warns of a pattern that matches nothing', async () => {
    const report = await checked(stiff, body, { ...library, clips: ['Swim_Idle', 'all'], skip_clips: ['swim*', 'Rum'] })
    expect(namesOf(report).sort()).toEqual(['Idle_Loop', 'Run', 'Swim_Idle', 'Walk_Loop'])
    expect(report.warnings.join()).toContain('No clip matches "Rum" in skip_clips')
  })

  it('holds clips to limits of their own, a name before a pattern', async () => {
    const loose = { max_verts: 1000, max_poke_cm2: 5000 }
    const report = await checked(stiff, body, {
      ...library,
      clip_limits: { '*': loose, Run: { ...loose, max_poke_cm2: 3 }, Fly: {} },
    })
    expect(new Set(report.failures.map(({ frame, rule }) => `${frame.split('[')[0]} ${rule}`))).toEqual(
      new Set(['Run max_poke_cm2']),
    )
    expect(report.failures[0].detail).toContain('(limit 3)')
    expect(report.warnings.join()).toContain('No clip matches "Fly" in clip_limits')
  })

  it.each([['all'], [['Walk', 'Dash', 'Swim_Fwd']]])(
    'takes the same names in clip_limits as in clips: %j',
    async (clips) => {
      const clip_limits = {
        '*': { max_poke_cm2: 9 },
        Walk: { max_poke_cm2: 2 },
        Dash: { max_poke_cm2: 3 },
        'swim fwd': { max_poke_cm2: 4 },
      }
      const { metrics, warnings } = await checked(stiff, body, {
        ...library,
        clips,
        clip_aliases: { Dash: 'Run' },
        clip_limits,
      })
      const limits = Object.fromEntries(metrics.per_clip.map(({ clip, max_poke_cm2 }) => [clip, max_poke_cm2]))
      expect(limits).toMatchObject({ Walk_Loop: 2, Run: 3, Swim_Fwd: 4 })
      expect(warnings.join()).not.toContain('clip_limits')
    },
  )

  it('skips by a short name or an alias', async () => {
    const limits = { ...library, clip_aliases: { Dash: 'Run' }, skip_clips: ['Walk', 'Dash'] }
    expect(namesOf(await checked(stiff, body, limits)).sort()).toEqual(['Idle_Loop', 'Swim_Fwd', 'Swim_Idle'])
  })

  it('warns of clips that share a name, since only the first is played', async () => {
    const anim_pack = [library.anim_pack, await packOf([fixtureClip('A_TPose', 1), fixtureClip('Run', 10)])]
    const report = await checked(stiff, body, { ...library, anim_pack })
    expect(report.warnings.join()).toContain('Several clips share a name (Run)')
  })
})

describe('a clip that is no check', () => {
  const still = () => fixtureClip('Walk_Loop', 0.001)

  it('blocks sign-off when every key is the rest pose, and leaves the gate to the extremes or to an error', async () => {
    const limits = { anim_pack: await packOf([still()]), clips: ['Walk'] }
    const report = await checked(stiff, body, limits)
    expect(report.metrics).toMatchObject({ checked_clips: 0, synthetic_frames: 5 })
    expect(spotsOf(report, limits).join()).toContain('No clip moves the bones under the garment')
    await expect(checked(stiff, body, { ...limits, pose_source: 'clips' })).rejects.toThrow('so it is no check')
  })

  it('needs a waiver when other clips do move', async () => {
    const limits = { anim_pack: await packOf([still(), fixtureClip('Idle_Loop', 1)]), clips: ['Idle', 'Walk'] }
    const concerns = []
    const log = (_, message, concern) => concern && concerns.push([concern, message])
    const report = await checked(stiff, body, limits, { log })
    expect(concerns).toEqual([['clips', expect.stringMatching(/^Walk leaves the bones under the garment still/)]])
    expect([clipCoverage(report.metrics), spotsOf(report, limits)]).toEqual(['1 of 2 clips', []])
  })

  it.each([
    ['pack', (rig) => [rig, fixtureRig()]],
    ['body', (rig) => [fixtureRig(), rig]],
  ])('blocks sign-off when the %s has other names for the thighs, though the hips move', async (_, rigs) => {
    const renamed = { ...fixtureRig(), names: ['Hips', 'lBend', 'rBend', 'KneeL', 'KneeR'] }
    const [packRig, bodyRig] = rigs(renamed)
    const poses = [0, 20].map((turn) =>
      fixturePose({ Hips: [0, 0, turn], ThighL: [-turn, 0, 0], ThighR: [turn, 0, 0] }),
    )
    const limits = {
      anim_pack: await packOf([buildClip(packRig, 'Walk', 1, poses)], packRig),
      clips: ['Walk'],
      pose_source: 'clips',
    }
    await expect(checked(stiff, { ...body, rig: bodyRig }, limits)).rejects.toThrow(
      /Walk leaves the bones under the garment still \((Thigh|.Bend)/,
    )
  })
})

describe('a guessed clip', () => {
  it.each([
    ['Idle', 'Sword_Idle', true],
    ['Walk', 'Walk_Formal_Loop', true],
    ['Walk', 'Walk_Fwd_Loop', false],
    ['jog', 'Armature|Jog_Fwd_Loop', false],
    ['Death', 'Death01', false],
  ])('%s as %s: %s', (wanted, clip, expected) => expect(isGuess(wanted, clip)).toBe(expected))

  it('blocks sign-off until an alias confirms it', async () => {
    const limits = { anim_pack: await packOf([fixtureClip('Sword_Idle', 1)]), clips: ['Idle'] }
    expect(spotsOf(await checked(stiff, body, limits), limits)).toEqual([
      expect.stringContaining('"clip_aliases": {"Idle": "Sword_Idle"}'),
    ])
    const confirmed = { ...limits, clip_aliases: { Idle: 'Sword_Idle' } }
    expect(spotsOf(await checked(stiff, body, confirmed), confirmed)).toEqual([])
  })
})

it('measures a garment with and without its corrective shapes, and holds Walk to the limits without them', async () => {
  const [part] = stiff.parts
  const wide = fixtureSkirt({ radius: [0.5, 0.6], bottomRadius: [0.5, 0.6] }).positions
  const targets = [{ name: 'wide', positions: wide.map((value, i) => value - part.mesh.positions[i]) }]
  const driver = { version: 1, cutoff: 0, groups: [{ inputs: [], keys: [{ target: 'wide', directions: [] }] }] }
  const shaped = { ...stiff, parts: [{ ...part, mesh: { ...part.mesh, targets }, driver }] }
  const guessed = { ...library, anim_pack: await packOf([fixtureClip('Walk_Formal', 44)]), clips: ['Walk'] }
  expect((await checked(shaped, body, guessed)).failures[0]).toMatchObject({ without_correctives: true })
  const report = await checked(shaped, body, library)
  expect(report.metrics.worst_poke_cm2).toBe(0)
  expect(report.metrics.without_correctives.worst_poke_cm2).toBe(
    (await checked(stiff, body, library)).metrics.worst_poke_cm2,
  )
  expect(
    new Set(report.failures.map(({ frame, without_correctives }) => `${frame.split('[')[0]} ${without_correctives}`)),
  ).toEqual(new Set(['Walk_Loop true']))
})

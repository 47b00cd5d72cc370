/** Gate failures in an artist's words, with what to try. The HTML report and the app both show these. */

import type { Config } from './config/schema'
import { bodyPartName, clipName, failureText, frameName } from './plain-names'
import { frameMetricsOf, penetrationMetrics } from './qc-figures'
import type { BudgetMetrics, FrameMetrics, GateFailure, GateId, GateReport } from './reports'

export interface Remedy {
  text: string
  /** Present where changing the config does it. */
  fix?: { label: string; edits: Edit[] }
}

interface Edit {
  path: string[]
  value: string | number | boolean | string[]
}

const remedy = (text: string, label: string, ...edits: Edit[]): Remedy => ({ text, fix: { label, edits } })

interface Advice {
  title: string
  explanation: string
  /** The most promising first. */
  remedies: Remedy[]
}

/** Failures of one part that have one cause, such as a thigh that shows in a dozen frames. */
export interface Fault extends Advice {
  key: string
  part: string
  /** Worst first. The advice is about the first. */
  failures: GateFailure[]
}

type Cause =
  | 'poke'
  | 'unshaped'
  | 'layers'
  | 'sliders'
  | 'hidden'
  | 'gape'
  | 'triangles'
  | 'outline'
  | 'bent'
  | 'unlike'
  | 'studio'
  | 'other'

/** A report's failures, grouped by part and cause. With the config, remedies fit it and carry their fixes. */
export function faultsOf(report: GateReport, config?: Config): Fault[] {
  const frames = frameMetricsOf(report)
  const frameOf = (failure: GateFailure): FrameMetrics | undefined => frames.get(failure.frame ?? '')
  const severity = (failure: GateFailure): number => {
    const frame = frameOf(failure)
    if (isGape(failure)) return frame?.gape?.[failure.part] ?? 0
    const figures = frame?.parts[failure.part] ?? frame
    return figures ? figures.poke_cm2 + figures.verts / 1e6 : 0
  }
  const groups = new Map<string, { cause: Cause; failures: GateFailure[] }>()
  for (const failure of report.failures) {
    const cause = causeOf(report, failure, frameOf(failure))
    const key = `${report.gate}/${cause}/${failure.part}`
    const group = groups.get(key) ?? { cause, failures: [] }
    group.failures.push(failure)
    groups.set(key, group)
  }
  const faults = [...groups].map(([key, { cause, failures }]): Fault => {
    const [worst] = failures.sort((a, b) => severity(b) - severity(a))
    return {
      key,
      part: worst.part,
      failures,
      ...ADVISERS[cause]({ report, failure: worst, frame: frameOf(worst), config }),
    }
  })
  return faults.sort((a, b) => severity(b.failures[0]) - severity(a.failures[0]))
}

/** Whether the gate failed only on cloth that nobody can see, and so would pass with `count: "visible"`. */
export function failsUnseen(report: GateReport): boolean {
  const frames = frameMetricsOf(report)
  const isUnseen = (failure: GateFailure): boolean =>
    causeOf(report, failure, frames.get(failure.frame ?? '')) === 'hidden'
  return report.failures.length > 0 && report.failures.every(isUnseen)
}

export const isGape = ({ rule = '' }: Pick<GateFailure, 'rule'>): boolean => /gape|exposed/.test(rule)

function causeOf(report: GateReport, failure: GateFailure, frame?: FrameMetrics): Cause {
  if (report.gate === 'budget') return failure.rule?.includes('iou') ? 'outline' : 'triangles'
  if (report.gate === 'likeness') return /bend|floating/.test(failure.rule ?? '') ? 'bent' : 'unlike'
  if (!penetrationMetrics(report) && report.gate !== 'g3' && report.gate !== 'g5') return 'other'
  if (failure.rule === 'layers') return 'layers'
  if (failure.sliders) return failure.unseen ? 'hidden' : 'sliders'
  if (isGape(failure)) return 'gape'
  // The frame's own figures are with the shapes, so they say nothing of this failure.
  if (failure.without_correctives) return 'unshaped'
  if (failure.frame === undefined) return 'other'
  const limits = penetrationMetrics(report)?.limits
  // A sign-off record keeps our limits, but not our frames.
  if (!limits) return 'limits' in report.metrics ? 'poke' : 'studio'
  if (!frame) return 'poke'
  const allowed = frame.source === 'rest' ? limits.max_verts_rest : limits.max_verts
  return frame.visible_verts <= allowed && frame.poke_cm2 <= limits.max_poke_cm2 ? 'hidden' : 'poke'
}

interface Case {
  report: GateReport
  failure: GateFailure
  frame?: FrameMetrics
  config?: Config
}

function pokeAdvice(given: Case): Advice {
  const { failure, frame } = given
  const figures = frame?.parts[failure.part] ?? frame
  const where = bodyPartName(failure.bones?.[0] ?? figures?.bones[0])
  const atRest = failure.frame === 'rest'
  const amount = figures
    ? ` ${figures.poke_cm2.toFixed(1)} cm² of skin shows, and the cloth is up to ${figures.max_depth_mm.toFixed(0)} mm inside.`
    : ''
  const reshape = atRest
    ? 'Drape the garment again on this body, or check that Alignment puts it in the right place.'
    : `Give the pattern more ease over ${where}, or more triangles where it bends.`
  return {
    title: `${where[0].toUpperCase()}${where.slice(1)} shows through ${failure.part}`,
    explanation: atRest
      ? `The garment does not clear the body even standing still.${amount}`
      : `The cloth does not keep up with the body. It is worst in ${frameName(failure.frame ?? '')}.${amount && ` There,${amount}`}`,
    remedies: [...(atRest ? [] : motionRemedies(given, where)), ...offsetRemedy(given), { text: reshape }],
  }
}

function unshapedAdvice({ frame, ...given }: Case): Advice {
  const { title, remedies } = pokeAdvice(given)
  return {
    title: `${title} without its corrective shapes`,
    explanation: 'A game without the add-on would show this, so the garment must hold in its everyday clips by itself.',
    remedies,
  }
}

const LARGEST_SHIFT_MM = 30

function motionRemedies({ failure, frame, config }: Case, where: string): Remedy[] {
  const weights = config?.parts[failure.part]?.weights
  if (!config || !weights) return [{ text: `Try other weights for ${failure.part}, and turn on skin repair.` }]
  const { repair, max_shift_mm } = config.skin
  const repair_clips = [config.skin.repair_clips].flat()
  const follow: Edit = { path: ['parts', failure.part, 'weights'], value: 'auto' }
  const startRepair: Edit[] = repair ? [] : [{ path: ['skin', 'repair'], value: true }]
  if (weights.startsWith('rigid:')) {
    return [
      remedy(
        `It is pinned to one bone, so ${where} moves through it.`,
        'Let it follow the body',
        follow,
        ...startRepair,
      ),
    ]
  }
  const remedies: Remedy[] = []
  const clip = frame?.source === 'clip' ? frame.frame.split('[')[0] : undefined
  if (!repair) {
    remedies.push(
      remedy('Repair nudges cloth and weights until the body stays covered.', 'Turn on repair', ...startRepair),
    )
  } else if (clip && !repair_clips.includes(clip) && !repair_clips.includes('all')) {
    const edit = { path: ['skin', 'repair_clips'], value: [...repair_clips, clip] }
    remedies.push(remedy(`Repair does not look at ${clipName(clip)} yet.`, `Repair for ${clipName(clip)}`, edit))
  } else if (max_shift_mm < LARGEST_SHIFT_MM) {
    const edit = { path: ['skin', 'max_shift_mm'], value: max_shift_mm + 10 }
    remedies.push(remedy('Let repair move the cloth farther from its drape.', `Allow ${edit.value} mm`, edit))
  }
  if (repair && clip && !config.skin.correctives) {
    const text = 'Corrective shapes keep the body covered in hard clips. The game needs the add-on to play them.'
    remedies.push(remedy(text, 'Turn on corrective shapes', { path: ['skin', 'correctives'], value: true }))
  }
  if (weights !== 'auto') {
    remedies.push(remedy('Let each area of cloth choose how it follows the body.', 'Use auto weights', follow))
  }
  return remedies
}

const LOOSEST_OFFSET_MM = 20

function offsetRemedy({ failure, config }: Case): Remedy[] {
  const text = 'Hold the cloth farther from the skin. The garment will look a little looser.'
  const offset = config?.parts[failure.part]?.offset_mm
  if (offset === undefined) return [{ text }]
  if (offset >= LOOSEST_OFFSET_MM) return []
  const value = offset + 3
  return [remedy(text, `Widen the gap to ${value} mm`, { path: ['parts', failure.part, 'offset_mm'], value })]
}

function hiddenAdvice({ failure }: Case): Advice {
  return {
    title: `Some of ${failure.part} is inside the body, where nobody can see it`,
    explanation:
      'The cloth is pressed into a crease, such as an armpit, or a bare hand brushes through it. The skin that shows is within the limit.',
    remedies: [
      remedy('Count only cloth where skin shows. This changes the check, not the garment.', 'Count visible only', {
        path: ['expect', 'penetration', 'count'],
        value: 'visible',
      }),
    ],
  }
}

function gapeAdvice({ failure }: Case): Advice {
  return {
    title: `${failure.part} gapes open`,
    explanation: `Skin that should stay covered is bare, or the cloth stands too far off it, worst in ${frameName(failure.frame ?? 'rest')}.`,
    remedies: [
      { text: 'Raise or tighten the edge of the pattern there, or put a bodyshell part underneath.' },
      { text: 'If that skin is meant to show, move the gape band off it.' },
    ],
  }
}

function budgetOf({ report, failure }: Case): BudgetMetrics['parts'][string] | undefined {
  return (report.metrics as Partial<BudgetMetrics>).parts?.[failure.part]
}

function trianglesAdvice(given: Case): Advice {
  const { part } = given.failure
  const limit = budgetOf(given)?.max_tris
  const remedies: Remedy[] = [
    { text: 'Remove small separate pieces, such as stitches and buttons, or raise the budget.' },
  ]
  if (limit !== undefined && (given.config?.parts[part]?.tris ?? 0) > limit) {
    const edit = { path: ['parts', part, 'tris'], value: limit }
    remedies.unshift(remedy('The part asks for more triangles than its budget allows.', `Reduce to ${limit}`, edit))
  }
  return { title: `${part} has too many triangles`, explanation: 'It is over its budget after reducing.', remedies }
}

function outlineAdvice({ failure }: Case): Advice {
  return {
    title: `${failure.part} lost its outline`,
    explanation: 'With this few triangles, its hems and folds no longer match the shape that was draped.',
    remedies: [
      { text: 'Give the part more triangles.' },
      { text: 'Simplify fine pleats and fringes in the source, and paint them in the texture.' },
    ],
  }
}

function bentAdvice({ failure }: Case): Advice {
  return {
    title: `${failure.part} was bent out of shape`,
    explanation:
      'Fitting it to this body stretched the cloth, or parted pieces from it. The picture has the source on the left.',
    remedies: [
      {
        text: 'Check that it is on the right part of the body and faces forward, and correct Alignment or Refit in the Config tab.',
      },
      { text: 'If it has hands or skin of its own, turn on Replaces skin for the part, which keeps it as it is.' },
    ],
  }
}

function unlikeAdvice({ failure, config }: Case): Advice {
  const bake = remedy('A bake keeps beads, buttons and folds in the textures.', 'Turn on bake', {
    path: ['bake'],
    value: true,
  })
  return {
    title: `${failure.part} lost detail`,
    explanation:
      'With this few triangles, pieces or folds of the source are gone. The picture has the source on the left.',
    remedies: [...(config?.bake ? [] : [bake]), { text: 'Give the part more triangles.' }],
  }
}

const UNCHECKED: [string, string, string] = [
  'The check is incomplete',
  'Some of what was asked for could not be looked at.',
  'Check the clip names and the clip packs in the config.',
]

/** A title, an explanation and a remedy. */
const GENERAL: Record<Exclude<GateId, 'budget'>, [string, string, string]> = {
  g1: [
    'The drape did not land where it should',
    'A band of the garment sits higher or lower on the avatar than expected.',
    'Open the snapshot, then move or resize the panels and drape again.',
  ],
  g2: [
    'The source is not the mesh that this config expects',
    'Its separate pieces changed in number, size or place. A new export often renumbers them.',
    'If the change is meant, assign the islands to parts again and choose "Expect the current pieces". If not, export again.',
  ],
  g3: UNCHECKED,
  likeness: UNCHECKED,
  unshaped: UNCHECKED,
  g5: UNCHECKED,
  lods: [
    'Skin shows through a level of detail',
    'With so few triangles, the cloth cuts across the body where it bends.',
    'Give that level a larger share or untick it. If it is seen only from far away, raise its limit under Checks.',
  ],
  g8: [
    'The catalogue entry would not work in the game',
    'A name, slot or file in it does not match what the game looks for.',
    'Correct the catalog and export settings named below.',
  ],
  g7: [
    'The game did not import the garment',
    'The game would still show the old file, or none.',
    'Close the Godot editor, check that the export folder is inside the game, and run import again.',
  ],
  g6: [
    'The garment looks different in the game',
    'The outfit failed to load, or a frame no longer matches its baseline.',
    'Look at the frames. If the change is meant, bless them as the new baseline.',
  ],
}

/** Our remedies are settings of the built-in engine, which a studio's scripts do not read. */
function studioAdvice({ failure }: Case): Advice {
  return {
    title: `The body shows through ${failure.part || 'the garment'}`,
    explanation: "The studio's own gate found it in the frames below.",
    remedies: [
      { text: 'Under Edit in Blender, open the weights to mend them by hand, or compare with the built-in engine.' },
    ],
  }
}

function layersAdvice({ failure, config }: Case): Advice {
  const shapes = remedy(
    'Corrective shapes keep it over the inner garment in every clip.',
    'Turn on corrective shapes',
    {
      path: ['skin', 'correctives'],
      value: true,
    },
  )
  return {
    title: `${failure.part} shows through the garment`,
    explanation: `It is worst in ${frameName(failure.frame ?? 'rest')}: ${failureText(failure)}.`,
    remedies: [
      ...(config?.skin.correctives ? [] : [shapes]),
      { text: `Give this garment more ease or more triangles there, or make ${failure.part} lie closer to the body.` },
    ],
  }
}

function slidersAdvice({ failure }: Case): Advice {
  return {
    title: `${failure.part} fails with the body's sliders moved`,
    explanation: `In ${frameName(failure.frame ?? 'rest')}, ${failureText(failure)}.`,
    remedies: [
      { text: 'Mend any fault that the garment has without the sliders first, since a slider keeps it.' },
      {
        text: "Widen the part's gap to the skin, or give its source a morph target of the slider's name, which is then kept.",
      },
      { text: 'If the game never moves this slider, list the others under Body sliders.' },
    ],
  }
}

function generalAdvice({ report }: Case): Advice {
  const [title, explanation, text] = report.gate === 'budget' ? UNCHECKED : GENERAL[report.gate]
  return { title, explanation, remedies: [{ text }] }
}

const ADVISERS: Record<Cause, (given: Case) => Advice> = {
  poke: pokeAdvice,
  unshaped: unshapedAdvice,
  layers: layersAdvice,
  sliders: slidersAdvice,
  hidden: hiddenAdvice,
  gape: gapeAdvice,
  triangles: trianglesAdvice,
  outline: outlineAdvice,
  bent: bentAdvice,
  unlike: unlikeAdvice,
  studio: studioAdvice,
  other: generalAdvice,
}

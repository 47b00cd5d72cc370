import { resolve } from 'node:path'
import type { Command } from 'commander'
import { interruptSignal } from '../interrupt'
import { amount, oneOf, repeated, wholeNumber } from '../options'
import { plain, printWarning, terminal } from '../print'
import { sharedWorker } from '../shared-worker'
import { giveVerdict } from '../verdict'

interface CheckOptions {
  body: string
  anim?: string[]
  clips?: string[]
  skipClips?: string[]
  frames?: number | 'all'
  poses?: string
  depthMm?: number
  maxVerts?: number
  maxPokeCm2?: number
  count?: string
  ignore?: string[]
  json?: boolean
}

function names(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((name) => name.trim())].filter(Boolean)
}

export function register(program: Command): void {
  program
    .command('check')
    .description('run G5 on a skinned garment from any tool, or on a whole outfit')
    .argument('<skinned.glb...>', 'the garments, innermost first; a config stands for the GLBs that it exported')
    .requiredOption('--body <glb>', 'the character that wears it')
    .option('--anim <pack>', 'a GLB of clips; repeat it for several (default: the synthetic poses)', repeated)
    .option('--clips <A,B|all>', 'the clips to sweep, or all that the packs have (default: Idle,Walk)', names)
    .option('--skip-clips <A,B>', 'names or patterns, such as Swim_*, that all leaves out', names)
    .option('--frames <n|all>', 'frames to check in each clip, or all for 30 a second (default: 6)', (text) =>
      text.toLowerCase() === 'all' ? 'all' : wholeNumber(1)(text),
    )
    .option(
      '--poses <source>',
      'auto, clips, synthetic or both (default: auto)',
      oneOf(['auto', 'clips', 'synthetic', 'both']),
    )
    .option('--depth-mm <mm>', 'cloth deeper than this is inside (default: 1)', amount)
    .option('--max-verts <n>', 'the most vertices inside in a frame (default: 0)', wholeNumber(0))
    .option('--max-poke-cm2 <area>', 'the most skin, or inner cloth, that may show through in a frame', amount)
    .option(
      '--count <kind>',
      'count all vertices inside, or the visible ones (default: all)',
      oneOf(['all', 'visible']),
    )
    .option('--ignore <A,B>', 'parts to leave out', names)
    .option('--json', "print the gate's report as JSON")
    .addHelpText(
      'after',
      '\nExamples:\n  garment check skirt.glb --body female.glb --anim UAL1.glb --clips Idle,Walk --frames all\n  garment check trousers.glb shirt.glb coat.glb --body female.glb --anim UAL1.glb',
    )
    .action(check)
}

async function check(garmentPaths: string[], options: CheckOptions): Promise<void> {
  const limits = {
    anim_pack: options.anim?.map((pack) => resolve(pack)) ?? [],
    clips: options.clips,
    skip_clips: options.skipClips,
    frames_per_clip: options.frames,
    pose_source: options.poses,
    depth_mm: options.depthMm,
    max_verts: options.maxVerts,
    max_poke_cm2: options.maxPokeCm2,
    count: options.count,
    ignore_parts: options.ignore,
  }
  const request = { garmentPaths, bodyPath: options.body, limits }
  const hooks = { signal: interruptSignal(), emit: printWarning }
  const report = await sharedWorker().service('check').checkGarments(request, hooks)
  giveVerdict(report, options.json)
  for (const { inner, outer, rest_cm2, mean_cm2, worst_cm2 } of options.json ? [] : report.metrics.layers) {
    terminal.line(plain(`${inner} through ${outer}: ${rest_cm2} cm² at rest, mean ${mean_cm2}, worst ${worst_cm2}`))
  }
}

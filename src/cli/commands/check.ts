import { resolve } from 'node:path'
import type { Command } from 'commander'
import type { job as checkJob } from '../../engine/jobs/check'
import { interruptSignal } from '../interrupt'
import { amount, oneOf, repeated, wholeNumber } from '../options'
import { printWarning } from '../print'
import { sharedWorker } from '../shared-worker'
import { giveVerdict } from '../verdict'

interface CheckOptions {
  body: string
  anim?: string[]
  clips?: string[]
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
    .description('run G5 on a garment that is already skinned, from any tool')
    .argument('<skinned.glb>', 'the garment')
    .requiredOption('--body <glb>', 'the character that wears it')
    .option('--anim <pack>', 'a GLB of clips; repeat it for several (default: the synthetic poses)', repeated)
    .option('--clips <A,B>', 'the clips to sweep (default: Idle,Walk)', names)
    .option('--frames <n|all>', 'frames a clip, or all for 30 a second (default: 6)', (text) =>
      text.toLowerCase() === 'all' ? 'all' : wholeNumber(1)(text),
    )
    .option(
      '--poses <source>',
      'auto, clips, synthetic or both (default: auto)',
      oneOf(['auto', 'clips', 'synthetic', 'both']),
    )
    .option('--depth-mm <mm>', 'cloth deeper than this is inside (default: 1)', amount)
    .option('--max-verts <n>', 'the most vertices inside in a frame (default: 0)', wholeNumber(0))
    .option('--max-poke-cm2 <area>', 'the most skin that may show through in a frame', amount)
    .option(
      '--count <kind>',
      'count all vertices inside, or the visible ones (default: all)',
      oneOf(['all', 'visible']),
    )
    .option('--ignore <A,B>', 'parts to leave out', names)
    .option('--json', "print the gate's report as JSON")
    .addHelpText(
      'after',
      '\nExample:\n  garment check skirt.glb --body female.glb --anim UAL1.glb --clips Idle,Walk --frames all',
    )
    .action(check)
}

async function check(garmentPath: string, options: CheckOptions): Promise<void> {
  const limits = {
    anim_pack: options.anim?.map((pack) => resolve(pack)) ?? [],
    clips: options.clips,
    frames_per_clip: options.frames,
    pose_source: options.poses,
    depth_mm: options.depthMm,
    max_verts: options.maxVerts,
    max_poke_cm2: options.maxPokeCm2,
    count: options.count,
    ignore_parts: options.ignore,
  }
  const request = { garmentPath, bodyPath: options.body, limits }
  const hooks = { signal: interruptSignal(), emit: printWarning }
  giveVerdict(await sharedWorker().call<typeof checkJob>('check', request, hooks), options.json)
}

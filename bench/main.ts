/** `npm run bench [-- name ...]`: runs the named benchmarks, or all, and prints a Markdown table for each. */
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { copyFolder, type Row, SHARED } from './harness'
import { benchNode, isShippedNode, rerunOn, SHIPPED_MAJOR } from './shipped-node'

const BENCHMARKS: Record<string, (workspace: string) => Promise<Row[]>> = {
  pipeline: async (workspace) => (await import('./pipeline')).benchPipeline(workspace),
  clipping: async (workspace) => (await import('./clipping')).benchClipping(workspace),
  library: async (workspace) => (await import('./library')).benchLibrary(workspace),
  correctives: async (workspace) => (await import('./correctives')).benchCorrectives(workspace),
  outfits: async (workspace) => (await import('./outfits')).benchOutfits(workspace),
  weights: async (workspace) => (await import('./weights')).benchWeights(workspace),
  drape: async (workspace) => (await import('./drape')).benchDrape(workspace),
  patterns: async (workspace) => (await import('./drape')).benchPatterns(workspace),
  refit: async (workspace) => (await import('./refit')).benchRefit(workspace),
  bake: async (workspace) => (await import('./bake')).benchBake(workspace),
  extras: async (workspace) => (await import('./extras')).benchExtras(workspace),
  disk: async (workspace) => (await import('./disk')).benchDisk(workspace),
  game: async (workspace) => (await import('./game')).benchGame(workspace),
  addon: async (workspace) => (await import('./addon')).benchAddon(workspace),
  swing: async (workspace) => (await import('./swing')).benchSwing(workspace),
  blender: async (workspace) => (await import('./blender')).benchBlender(workspace, join(SHARED, 'baseline')),
  wardrobe: async (workspace) => (await import('./wardrobe')).benchWardrobe(workspace),
  photos: async () => (await import('./photos')).benchPhotos(),
  verifier: async (workspace) => (await import('./verifier')).benchVerifier(workspace),
  app: async (workspace) => (await import('./app')).benchApp(workspace),
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name))
if (unknown || !existsSync(join(SHARED, 'data'))) {
  console.error(
    unknown ? `Choose from ${Object.keys(BENCHMARKS).join(', ')}.` : `The benchmarks need the data in ${SHARED}.`,
  )
  process.exit(3)
}

const node = benchNode()
if (node) process.exit(rerunOn(node))

const workspace = mkdtempSync(join(tmpdir(), 'garment-bench-'))
try {
  copyFolder(join(SHARED, 'data'), workspace)
  console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.versions.node}`)
  if (!isShippedNode)
    console.log(`These are not the figures of Node ${SHIPPED_MAJOR}, which we ship. Name one in GARMENT_BENCH_NODE.`)
  for (const name of names) {
    const rows = await BENCHMARKS[name](workspace)
    console.log(`\n## ${name}\n\n| Work | Measured | Target |\n|---|---|---|`)
    for (const { work, measured, target } of rows) console.log(`| ${work} | ${measured} | ${target} |`)
  }
} finally {
  rmSync(workspace, { recursive: true, force: true })
}

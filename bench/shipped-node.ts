/** Finds the version of Node that the installer ships, which is the one that the benchmarks should measure. */
import { spawnSync } from 'node:child_process'

export const SHIPPED_MAJOR = 22

export const isShippedNode = process.versions.node.startsWith(`${SHIPPED_MAJOR}.`)

/** The Node to run on instead of this one: `GARMENT_BENCH_NODE`, or npm's copy of the shipped version if this is another. */
export function benchNode(): string | undefined {
  const { GARMENT_BENCH_NODE: chosen, npm_execpath: npm } = process.env
  if (chosen) return chosen
  if (isShippedNode || !npm) return undefined
  const args = [npm, 'exec', '--yes', `--package=node@${SHIPPED_MAJOR}`, '--', 'node', '-p', 'process.execPath']
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: 'utf8' })
  return status === 0 ? stdout.trim() : undefined
}

/** Runs this script again on another Node, and gives its exit code. */
export function rerunOn(node: string): number {
  const env = { ...process.env, GARMENT_BENCH_NODE: '', npm_execpath: '' }
  const { status, error } = spawnSync(node, process.argv.slice(1), { env, stdio: 'inherit' })
  if (error) console.error(`${node} could not be started: ${error.message}`)
  return status ?? 3
}

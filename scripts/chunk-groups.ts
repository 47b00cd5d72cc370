/**
 * Left alone, the bundler makes a chunk of nearly every file, and loading 165 of them costs a run a tenth of its time.
 * These groups gather what is always loaded together. A group also takes what its files import, unless an earlier one has.
 */
const engine = (...paths: string[]): RegExp => new RegExp(`src/engine/(${paths.join('|')})`)

const GROUPS = {
  /** What the main thread needs to start a worker. */
  base: /src\/(worker\/engine-worker|engine\/package-paths)/,
  /** What a thread loads before it can use its cached bytecode. */
  threads: engine('core/threads/'),
  /** All that a helper thread loads. */
  tasks: engine('measure/penetration/sweep-task', 'cloth/repair/pose-task'),
  /** A run that finds everything cached loads no more than this. */
  planner: engine('pipeline/\\w+/(run|garment-run|plan|step-runner|history|place)\\.ts', 'project/config/resolve'),
  /** The mesh stages and their gates. */
  mesh: engine(
    'pipeline/stages/(census|prepare|fit|reduce|skin|export)\\.ts',
    'pipeline/gates/(g2|g3|g5|budget)\\.ts',
    'io/gltf/(read-body|read-source|clip-pack)',
    'io/obj/read-obj',
  ),
}

export const chunkGroups = Object.entries(GROUPS).map(([name, pattern], index, all) => ({
  name,
  test: (id: string): boolean => pattern.test(id.replaceAll('\\', '/')),
  // The bundler takes priorities as unsigned.
  priority: all.length - index,
}))

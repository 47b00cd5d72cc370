/**
 * Left alone, the bundler makes a chunk of nearly every file, and loading 160 of them costs a run a tenth of its time.
 * Each group is one chunk of files that are loaded together, with whatever they import that no earlier group has.
 */
const GROUPS = {
  /** What every thread starts with. */
  threads: /src\/(worker\/prepare-thread|engine\/core\/threads\/(rpc|helpers|task))\.ts/,
  /** What the CLI loads before it can start its worker, which all else waits for. Keep it small. */
  client: /src\/cli\/shared-worker\.ts/,
  /** What the CLI's own thread then needs to print a run. */
  printing: /src\/cli\/(print|game-runs|run-many)\.ts/,
  /** What a helper thread loads for a default run. Shapes and the bake load theirs when they are asked for. */
  tasks: /src\/engine\/.*\/(sweep|pose|picture)-task\.ts/,
  /** A run that finds everything cached loads no more than this. */
  runner: /src\/engine\/pipeline\/runner\/run\.ts/,
  /** The steps from census to export, and the readers of their inputs. */
  mesh: /src\/engine\/(pipeline\/(stages|gates)\/(census|prepare|fit|reduce|skin|export|g2|g3|g5|budget)|io\/\w+\/read-(obj|body|source))\.ts/,
}

export const chunkGroups = Object.entries(GROUPS).map(([name, pattern], index, all) => ({
  name,
  test: (id: string): boolean => pattern.test(id.replaceAll('\\', '/')),
  // The bundler takes priorities as unsigned.
  priority: all.length - index,
}))

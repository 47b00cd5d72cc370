/** Our own share of the game's stages: their time against stand-in tools, less the time that the tools take alone. */
import { randomBytes } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { runProcess } from '../src/engine/io/process/run-process'
import { describeProblem } from '../src/shared/errors'
import type { RunRequest } from '../src/shared/events'
import { EngineWorker } from '../src/worker/engine-worker'
import { changeConfig, hasStandIns, STAND_IN_GODOT, standInGame } from '../test/helpers/game'

interface Row {
  work: string
  measured: string
  target: string
}

type Game = ReturnType<typeof standInGame>
type StageMs = (request: Partial<RunRequest>) => Promise<number>

const ROUNDS = 5

async function medianMs(measure: () => Promise<number>): Promise<number> {
  const times: number[] = []
  for (let round = 0; round < ROUNDS; round++) times.push(await measure())
  return times.sort((a, b) => a - b)[ROUNDS >> 1]
}

function row(work: string, ms: number, target = '100 ms'): Row {
  return { work, measured: `${Math.max(0, Math.round(ms))} ms`, target }
}

async function toolMs(game: Game, file: string, args: string[]): Promise<number> {
  const startMs = performance.now()
  await runProcess({ file, args, cwd: game.root, timeoutMs: 60_000 })
  return performance.now() - startMs
}

/** `workspace` is a writable copy of the real data, with the config `skirt`. It needs a build. No rows on Windows. */
export async function benchGame(workspace: string): Promise<Row[]> {
  if (!hasStandIns) return []
  const godot = process.env.GODOT
  process.env.GODOT = STAND_IN_GODOT
  try {
    return [...(await withGame(workspace, true, scriptRows)), ...(await withGame(workspace, false, plainRows))]
  } finally {
    if (godot === undefined) delete process.env.GODOT
    else process.env.GODOT = godot
  }
}

async function scriptRows(stageMs: StageMs, game: Game): Promise<Row[]> {
  const overheadMs = (from: 'import' | 'verify', script: string): Promise<number> =>
    medianMs(
      async () =>
        (await stageMs({ from })) -
        (await toolMs(game, 'bash', [
          script,
          ...game
            .calls()
            .slice(-1)
            .flatMap(({ args }) => args),
        ])),
    )
  return [
    row('Register and G8', await medianMs(() => stageMs({ from: 'register' }))),
    row("Import and G7, less the game's script", await overheadMs('import', 'tools/targeted_reimport.sh')),
    row("Verify and G6, 9 frames, less the game's script", await overheadMs('verify', 'tools/clothing_motion_qa.sh')),
  ]
}

async function plainRows(stageMs: StageMs, game: Game): Promise<Row[]> {
  const importMs = async (): Promise<number> =>
    (await stageMs({ from: 'import' })) - (await toolMs(game, STAND_IN_GODOT, game.godotCalls()[0]))
  return [
    row('Import and G7, less Godot', await medianMs(importMs)),
    row('Verify and G6 by our rasteriser, 9 frames', await medianMs(() => stageMs({ from: 'verify' })), 'none'),
  ]
}

async function withGame(
  workspace: string,
  scripts: boolean,
  measure: (stageMs: StageMs, game: Game) => Promise<Row[]>,
): Promise<Row[]> {
  const parent = mkdtempSync(join(tmpdir(), 'garment bench '))
  const game = standInGame(parent, { scripts })
  // About the size of a 720p screenshot. The stage copies and hashes frames, and never decodes them.
  game.write('tools/look.png', randomBytes(1024 ** 2))
  const changes = {
    name: 'in_game',
    export: { set: 'Bench', out_dir: game.outDir },
    verify: { baseline_dir: join(parent, 'baseline') },
  }
  const configPath = changeConfig(
    join(workspace, 'configs', 'skirt.json'),
    changes,
    join(workspace, 'configs', 'in_game.json'),
  )
  const worker = new EngineWorker()
  const stageMs: StageMs = async (request) => {
    const { steps, problem } = await worker.run({ configPath, qc: 'deep', gateStop: false, ...request })
    if (problem) throw new Error(describeProblem(problem))
    return steps.reduce((sum, { ms = 0 }) => sum + ms, 0)
  }
  try {
    await stageMs({ to: 'verify', blessBaseline: true })
    return await measure(stageMs, game)
  } finally {
    await worker.close()
    for (const path of [parent, configPath]) rmSync(path, { recursive: true })
  }
}

/** Has the add-on's test bed draw a set's frames in the user's own Godot. */
import { existsSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import * as z from 'zod'
import { InputError } from '../../../shared/errors'
import { ADDON_FOLDER } from '../../../shared/game'
import { poseInFile } from '../../core/geometry/rigify'
import { removePath, writeAtomic } from '../../io/files/atomic'
import { writeGlb } from '../../io/gltf/write-glb'
import { lastWords, runProcess } from '../../io/process/run-process'
import { readScriptJson } from '../../io/process/script-json'
import type { StepContext } from '../../project/work/step-context'
import type { Tool } from '../discovery/find-tools'
import { framingOf, packPoses } from './bed-poses'
import type { CapturePlan } from './capture-plan'
import { gameWorkFolder } from './game-lock'
import { importFault } from './import-cache'
import type { Neighbour } from './neighbours'
import { judgeFrames, planShoot, type Shoot } from './own-capture'
import { resPath, timeLimitMs } from './project'
import type { Captured } from './script-capture'

const SCENE = `res://${ADDON_FOLDER}/test_bed/test_bed.tscn`
const VIEW = [320, 512]
/**
 * The frames that Godot may run for each shot before it quits. It needs a limit, since it stays open after a script
 * error.
 */
const FRAMES_A_SHOT = 200
const SHOWN_ERRORS = 5
/** The errors after which a garment is not drawn as it was checked. The second is the add-on's own. */
const BROKEN_GARMENT = /Skin bind|Garment Studio cannot drive/

const resultSchema = z.object({
  renderer: z.string(),
  failures: z.array(z.object({ part: z.string(), detail: z.string() })),
})

export async function captureWithTestBed(
  context: StepContext,
  plan: CapturePlan,
  members: Neighbour[],
  godot: Tool,
): Promise<Captured> {
  const shoot = await planShoot(context, plan, members, '_godot')
  const folder = join(gameWorkFolder(context), 'test-bed')
  await removePath(folder)
  try {
    const jobPath = await writeJob(folder, plan.gameDir, shoot)
    const errors = new Set<string>()
    const { exitCode, output } = await runProcess({
      ...{ context, file: godot.path, cwd: plan.gameDir, name: 'Godot', timeoutMs: timeLimitMs(context) },
      args: [
        ...['--path', plan.gameDir, '--windowed', '--resolution', '320x180', '--audio-driver', 'Dummy'],
        ...['--fixed-fps', '60', '--quit-after', String(FRAMES_A_SHOT * (shoot.shots.length + 1)), SCENE],
      ],
      env: { GARMENT_TEST_BED_JOB: jobPath },
      onLine: (line) => line.includes('ERROR:') && errors.size < 100 && errors.add(line.trim()),
    })
    const result = readScriptJson(join(folder, 'result.json'), resultSchema)
    const isDrawn = shoot.shots.every(({ name }) => existsSync(join(folder, name)))
    if (exitCode !== 0 || !result || !isDrawn)
      throw new InputError({
        message: `Godot exited with ${exitCode} before the test bed had drawn its frames.${lastWords(output)}`,
        fix: 'Godot needs a display to draw on. The log has its full output.',
      })
    const broken = [...errors].filter((line) => BROKEN_GARMENT.test(line)).slice(0, SHOWN_ERRORS)
    const faults = [...result.failures, ...broken.map((detail) => ({ part: plan.set, detail }))]
    // Frames of a set that did not load must never become its baseline.
    const judged = { ...plan, mode: faults.length > 0 && plan.mode === 'bless' ? 'capture' : plan.mode } as const
    const captured = await judgeFrames(context, judged, shoot, async ({ name }) => readFileSync(join(folder, name)))
    const unimported = shoot.garments.filter((path) => !importedPath(plan.gameDir, path)).map((path) => basename(path))
    return {
      ...captured,
      pass: captured.pass && faults.length === 0,
      failures: [...faults, ...captured.failures],
      metrics: { ...captured.metrics, godot: godot.version, renderer: result.renderer },
      warnings: [...errors]
        .filter((line) => !broken.includes(line))
        .slice(0, SHOWN_ERRORS)
        .map((line) => `Godot also said: ${line}`),
      caveats: [
        ...captured.caveats,
        ...unimported.map((name) => `The game has not imported ${name} as it is now, so Godot read it as plain glTF.`),
      ],
    }
  } finally {
    await removePath(folder)
  }
}

/** Returns a file's `res://` path, provided that Godot's import of the file is up to date. */
function importedPath(gameDir: string, path: string): string | undefined {
  const res = resPath(gameDir, path)
  return res && !importFault({ gameDir, path, res }) ? res : undefined
}

async function writeJob(folder: string, gameDir: string, { body, bodyPath, garments, shots }: Shoot): Promise<string> {
  const { rig, mesh, materials } = body
  const [jobPath, copy] = [join(folder, 'job.json'), join(folder, 'body.glb')]
  const imported = importedPath(gameDir, bodyPath)
  if (!imported) {
    const glb = await writeGlb({ rig, materials, meshes: [{ name: 'Body', mesh, skin: mesh.skin }] })
    await writeAtomic(copy, glb, { durable: false })
  }
  const job = {
    ...{ size: VIEW, body: imported ?? copy, bones: rig.names },
    garments: garments.map((path) => importedPath(gameDir, path) ?? path),
    shots: shots.map(({ name, pose }) => ({
      name,
      pose: Buffer.from(packPoses([poseInFile(rig, pose)])).toString('base64'),
      framing: framingOf(rig, pose, VIEW[0] / VIEW[1]),
    })),
  }
  await writeAtomic(jobPath, JSON.stringify(job), { durable: false })
  return jobPath
}

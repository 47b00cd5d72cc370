import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { installPlugin } from '../../../../src/engine/adapters/md/install'
import { runMdStage } from '../../../../src/engine/adapters/md/stages'
import { writeAtomic } from '../../../../src/engine/io/files/atomic'
import { setReadable } from '../../../../src/engine/io/trust/reach'
import { listBackups } from '../../../../src/engine/project/work/backups'
import { bodyHeight } from '../../../../src/engine/project/work/find-snapshot'
import { fixtureBody } from '../../../helpers/fixture'
import { frontView, python, startMd, writePng } from '../../../helpers/md'
import { stepContext } from '../../../helpers/step-context'
import { tempFolder } from '../../../helpers/temp-folder'

const picture = await writePng(frontView({ samples: 1 }))
const HEIGHT_MM = bodyHeight(fixtureBody()) * 1000
const FRONT = `front"); import os #ā`

/** 0.4 by 0.5 m, with a curved hem and an elastic waist. */
function panel(name, side) {
  const way = side === 'front' ? 1 : -1
  const point = (x, y) => [x / 10, y / 10]
  const edges = [
    { points: [point(-2, 0), point(-1, -0.3), point(1, -0.3), point(2, 0)] },
    { points: [point(2, 0), point(2, 5)] },
    { points: [point(2, 5), point(-2, 5)], elastic: 0.9 },
    { points: [point(-2, 5), point(-2, 0)] },
  ]
  return {
    name,
    edges,
    placement: { on: 'hips', side, origin: [0, -0.2 * way, 0.55], across: [way, 0, 0], up: [0, 0, 1] },
  }
}
const seam = (a, b) => ({ a: { panel: FRONT, edge: a }, b: { panel: 'back', edge: b }, startToStart: false })
const pattern = { panels: [panel(FRONT, 'front'), panel('back', 'back')], seams: [seam(1, 3), seam(3, 1)] }

beforeEach(() => {
  vi.stubEnv('GARMENT_USER_DATA', tempFolder())
  vi.stubEnv('PUBLIC', tempFolder())
})
afterEach(() => vi.unstubAllEnvs())

async function setUp(block = {}, state = {}) {
  const md = await startMd()
  await md.set({ picture, ...state })
  await md.click((await installPlugin()).scriptPath)
  const workspace = join(tempFolder(), 'kākahu')
  const workDir = join(workspace, 'work', 'garment')
  const write = (path, data) => writeAtomic(join(workDir, path), data, { durable: false })
  const context = stepContext({ config: { md: block }, body: fixtureBody(), workspace, workDir, write })
  async function run(...stages) {
    let outputs = {}
    for (const stage of stages) outputs = await runMdStage(context, stage, pattern)
    return outputs
  }
  return { md, context, run, folder: join(workDir, 'md') }
}

function fileWith(name, text) {
  const path = join(tempFolder(), name)
  writeFileSync(path, text)
  return path
}

describe.skipIf(!python)('the emitted script', () => {
  it("puts a skirt on the trunk's points when the avatar has none for skirts", async () => {
    const { md, run } = await setUp({}, { points: ['Body_Front_Center_1', 'Body_Back_Center_5'] })
    await run('draft')
    expect((await md.state()).pieces).toMatchObject([
      { point: 'Body_Front_Center_1', x: 50 },
      { point: 'Body_Back_Center_5', x: 0 },
    ])
  })

  it('sews, places, drapes and publishes without the avatar', async () => {
    const files = { zfab: fileWith("it's.zfab", 'x'), texture: picture, snapshot: '/a.png', presim_snapshot: '/b.png' }
    const { md, context, run } = await setUp(files)
    await expect(run('draft')).rejects.toThrow('garment allow')
    await setReadable(dirname(picture), true)
    const { mesh } = await run('draft', 'drape', 'publish')
    const scene = await md.state()
    expect(scene.seams).toEqual([
      [0, 1, 1, 3, true, false],
      [0, 3, 1, 1, true, false],
    ])
    expect(scene.pieces).toMatchObject([
      { point: 'Leg_Skirt_Front', x: 50, fabric: 1, elastic: [2, 360], height: expect.closeTo(785, -1) },
      { point: 'Leg_Skirt_Back', x: 50, fabric: 1, shape: 'Flat' },
    ])
    expect(scene).toMatchObject({ steps: 600, unsaved: false, avatar: expect.closeTo(HEIGHT_MM) })
    expect(readFileSync(mesh, 'utf8').match(/^g .*/gm)).toEqual([`g ${FRONT.replaceAll(' ', '_')}`, 'g back'])
    expect(context.placed.map(({ destination }) => destination)).toEqual(['/b.png', '/a.png'])
    expect(context.logs.filter(({ level }) => level === 'warn')).toEqual([])
  })

  it('never discards an unsaved project', async () => {
    const { md, run } = await setUp({}, { unsaved: true })
    await expect(run('draft')).rejects.toThrow('has unsaved changes. Save it')
    expect((await md.state()).calls.filter((name) => !/^(Get|Check)/.test(name))).toEqual([])
  })

  it('keeps a copy of a scene that the artist saved or changed between stages', async () => {
    const { md, run, folder } = await setUp()
    const copies = () =>
      readdirSync(folder)
        .filter((name) => name.includes('edited'))
        .map((name) => readFileSync(join(folder, name), 'utf8'))
    await run('draft', 'draft')
    expect(copies()).toEqual([])
    writeFileSync(join(folder, 'scene.zprj'), 'by hand')
    await run('draft')
    expect(copies()).toEqual(['by hand'])
    await md.set({ unsaved: true })
    await run('drape', 'draft')
    expect(copies()).toHaveLength(2)
  })

  it("leaves another project alone, and a scene that is not this pattern's", async () => {
    const { md, context, run } = await setUp()
    await expect(run('drape')).rejects.toThrow('no draft of this pattern')
    await expect(run('draft', 'publish')).rejects.toThrow('no drape of this pattern')
    await expect(runMdStage(context, 'drape', { ...pattern, seams: [] })).rejects.toThrow('no draft')
    await md.set({ project: '/theirs.zprj' })
    await expect(run('drape')).rejects.toThrow('Another project is open')
    expect(await md.state()).toMatchObject({ steps: 0, project: '/theirs.zprj' })
  })

  it('notices each call that fails silently, and can run again after it', async () => {
    const { md, run } = await setUp({ zfab: fileWith('twill.zfab', 'x') })
    const complaints = {
      ImportOBJW: 'was not imported',
      CreatePatternWithPoints: 'was not created',
      SetPatternPieceName: 'did not take its name',
      GetLineLength: 'edge 0 is 1 mm long',
      SetParticleDistanceOfPattern: 'particle distance',
      AddFabricW: 'was not loaded',
      SetPatternPieceFabricIndex: 'wrong fabric',
      AddSeamlinePairGroup: 'panel "back", edge 3 was not sewn',
      ExportOBJW: 'ExportOBJ wrote nothing',
      Simulate: 'moved nothing',
      ExportSnapshot3DW: 'ExportSnapshot3D wrote nothing',
    }
    for (const [call, words] of Object.entries(complaints)) {
      await md.set({ ignored: [call] })
      await expect(run('draft', 'drape'), call).rejects.toThrow(words)
    }
    await md.set({ ignored: ['NewProject'] })
    await expect(run('draft')).rejects.toThrow('did not start a new project')
  })

  it('lets a hood fall from above the head to the shoulders', async () => {
    const { context } = await setUp()
    const raised = (piece) => ({ ...piece, placement: { ...piece.placement, origin: [0, 0, HEIGHT_MM / 1000 - 0.2] } })
    const hood = { ...pattern, panels: pattern.panels.map(raised) }
    await runMdStage(context, 'draft', hood)
    expect(existsSync((await runMdStage(context, 'drape', hood)).snapshot)).toBe(true)
  })

  it.each([
    [{ points: [] }, 'no arrangement points'],
    [{ leaks_avatar: true }, 'more than the garment: Body'],
    [{ fall: 2 }, 'slid off'],
    [{ fall: 1e9 }, 'blew up'],
  ])('refuses a scene with %j', async (state, words) => {
    const { run } = await setUp({}, state)
    await expect(run('draft', 'drape')).rejects.toThrow(words)
  })

  it("puts an avatar's units right, but refuses another body", async () => {
    const avatar = (height) => fileWith('avatar.FBX', `v 0 0 0\nv 0 ${height} 0\n`)
    const { md, context, run } = await setUp({ avatar_fbx: avatar(HEIGHT_MM / 10) })
    await run('draft')
    expect((await md.state()).avatar).toBeCloseTo(HEIGHT_MM)
    context.config.md.avatar_fbx = avatar(1500)
    await expect(run('draft')).rejects.toThrow('The avatar is 1500 mm tall')
    context.config.md.avatar_fbx = join(tempFolder(), 'gone.fbx')
    await expect(run('draft')).rejects.toThrow('md.avatar_fbx')
  })
})

const STUDIO_TOOL = `import json, pathlib, sys
here = pathlib.Path(__file__)
with open("calls.log", "a") as log:
    print(json.dumps([here.name, *sys.argv[1:]]), file=log)
if pathlib.Path("fault").exists() and pathlib.Path("fault").read_text().startswith(sys.argv[1]):
    sys.exit(pathlib.Path("fault").read_text())
if "--timeout-hint" in sys.argv:
    print(77)
if "--emit" in sys.argv:
    pathlib.Path(sys.argv[4]).write_text("open('out/new.obj', 'w').close()" if "publish" in sys.argv else "")
if "--file" in sys.argv and pathlib.Path(sys.argv[2]).read_text().startswith("open"):
    exec(pathlib.Path(sys.argv[2]).read_text())
`

describe.skipIf(!python)("a studio's own tools", () => {
  function studio(expected = {}) {
    const repo = tempFolder()
    const workDir = join(repo, 'clothing', 'work', 'garment')
    for (const folder of [workDir, join(repo, 'tools', 'tailor'), join(repo, 'out')])
      mkdirSync(folder, { recursive: true })
    for (const tool of ['md_bridge.py', 'tailor/draft_garment.py'])
      writeFileSync(join(repo, 'tools', tool), STUDIO_TOOL)
    writeFileSync(join(repo, 'out', 'earlier.obj'), '')
    const md = { kind: 'piupiu', export_dir: join(repo, 'out'), snapshot: picture }
    const write = (path, data) => writeAtomic(join(workDir, path), data)
    const config = { md, expect: expected }
    const context = stepContext({ config, workspace: join(repo, 'clothing'), workDir, body: fixtureBody(), write })
    const calls = () => readFileSync(join(repo, 'calls.log'), 'utf8').trim().split('\n').map(JSON.parse)
    return { repo, workDir, context, calls, fail: (text) => writeFileSync(join(repo, 'fault'), text) }
  }

  it('are called by their command lines', async () => {
    const { repo, workDir, context, calls } = studio()
    const [resolved, script] = [join(workDir, 'resolved.json'), join(workDir, 'md_script.py')]
    expect((await runMdStage(context, 'publish', undefined)).mesh).toBe(join(repo, 'out', 'new.obj'))
    expect(calls()).toEqual([
      ['md_bridge.py', '--ping'],
      ['draft_garment.py', '--config', resolved, '--emit', script, '--stage', 'publish'],
      ['draft_garment.py', '--config', resolved, '--timeout-hint'],
      ['md_bridge.py', '--file', script, '--timeout', '77'],
    ])
  })

  it('leave a copy of each file that they replace, and of no other', async () => {
    const { repo, workDir, context } = studio()
    const path = join(repo, 'out', 'new.obj')
    const kept = () => listBackups(workDir).map((one) => [one.path, readFileSync(one.copy, 'utf8')])
    writeFileSync(path, 'draped by hand')
    await runMdStage(context, 'publish', undefined)
    expect([readFileSync(path, 'utf8'), kept()]).toEqual(['', [[path, 'draped by hand']]])
  })

  it('leave a copy of the snapshot when they time out, since MD may yet write it', async () => {
    const { workDir, context, fail } = studio()
    fail('--file: timed out')
    await expect(runMdStage(context, 'drape', undefined)).rejects.toThrow('nothing was sent again')
    expect(listBackups(workDir).map(({ path }) => path)).toEqual([picture])
  })

  it('must publish something new even where the config names its source', async () => {
    const { repo, context } = studio()
    context.config.source = join(repo, 'out', 'earlier.obj')
    context.config.md.export_dir = join(repo, 'elsewhere')
    await expect(runMdStage(context, 'publish', undefined)).rejects.toThrow('no new mesh')
    expect(existsSync(join(repo, 'elsewhere'))).toBe(true)
  })

  it('fail at once with the name of their plug-in', async () => {
    const { workDir, context, calls, fail } = studio()
    fail('--ping: refused')
    await expect(runMdStage(context, 'draft', undefined)).rejects.toThrow('click Plugin > TinqsMDBridge')
    expect([calls().length, existsSync(join(workDir, 'md_script.py'))]).toEqual([1, false])
  })

  it('send a script once when it times out', async () => {
    const { context, calls, fail } = studio()
    fail('--file: timed out')
    await expect(runMdStage(context, 'drape', pattern)).rejects.toThrow('nothing was sent again')
    expect(calls().map(([, flag]) => flag)).toEqual(['--ping', '--file'])
  })

  it('are not believed without a result or a new snapshot', async () => {
    const { context } = studio({ bands: { skirt: { top_m: 1 } } })
    await expect(runMdStage(context, 'draft', pattern)).rejects.toThrow('left no result')
    await expect(runMdStage(context, 'drape', undefined)).rejects.toThrow('an old drape')
  })
})

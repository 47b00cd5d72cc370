import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { findPython } from '../../../../src/engine/adapters/discovery/find-tools'
import { studioBlindSpots } from '../../../../src/engine/adapters/studio/blind-spots'
import { matchIslands } from '../../../../src/engine/services/compare/compare-islands'
import { canStandIn } from '../../../helpers/blender'
import { standInStudio } from '../../../helpers/stand-in-studio'

const hasPython = Boolean(await findPython())

describe.skipIf(!canStandIn)('the studio engine', () => {
  test("passes --config, --stage and --work, and reruns what a script's change touches", async () => {
    const { garment, calls, put, workspace, workDir, glbPath } = await standInStudio()
    const resolved = join(workDir, 'resolved.json')
    const start = (script) => [
      '--background',
      '--python-exit-code',
      '3',
      '--python',
      join(workspace, script),
      '--',
      '--config',
      resolved,
    ]
    const rerun = async (...args) =>
      garment('run', ...args).then(() =>
        calls()
          .map(({ step }) => step)
          .join(' '),
      )
    const { code, output } = await garment('run')
    expect(code, output).toBe(0)
    expect(output).toContain('Working on fit')
    const first = Object.fromEntries(calls().map(({ step, args }) => [step, args]))
    expect(first.fit).toEqual([...start('garment_pipeline.py'), '--stage', 'fit'])
    expect(first.g3).toEqual([...start('gates/g5_posed_sweep.py'), '--work', workDir, '--rest'])
    expect(readFileSync(glbPath, 'utf8')).toBe('new')
    expect(JSON.parse(readFileSync(resolved, 'utf8')).export.out_dir).toBe(join(workspace, 'out'))

    expect(await rerun()).toBe('')
    put('gates/g5_posed_sweep.py', '# stricter')
    expect(await rerun()).toBe('g3 g5')
    expect(await rerun('--qc', 'deep')).toBe('g3 g5')
    put('helpers/cloth.py', '# mended')
    expect(await rerun()).toBe('census prepare fit g3 reduce skin g5 export')
  })

  test('names the clips and counts the frames for a G5 script when the config says "all"', async () => {
    const { garment, put, changeConfig, workDir } = await standInStudio()
    changeConfig((config) => {
      Object.assign(config.expect.penetration, { clips: 'all', frames_per_clip: 'all' })
      config.qc = { pin: ['anim_pack', 'clips', 'frames_per_clip'] }
    })
    put('fault.js', `if (step === 'g5') put(work, 'seen.json', JSON.stringify(config))`)
    expect((await garment('run')).code).toBe(0)
    const limitsIn = (file) => JSON.parse(readFileSync(join(workDir, file), 'utf8')).expect.penetration
    expect(limitsIn('seen.json')).toMatchObject({ clips: expect.arrayContaining(['Walk_Loop']), frames_per_clip: 30 })
    expect(limitsIn('resolved.json').clips).toBe('all')
  })

  test('starts from checkpoints that were there before', async () => {
    const { garment, calls, put } = await standInStudio()
    put('work/skirt/50_skin.blend', 'theirs')
    expect((await garment('run', '--from', 'export')).code).toBe(0)
    expect(calls().map(({ step }) => step)).toEqual(['export'])
  })

  test("without a G2 script, ours checks the studio's census as far as its figures go", async () => {
    const mapped = { 1: { verts: [10, 20], z: [0, 5] } }
    const { garment, put, changeConfig } = await standInStudio({ expect: { islands: { count: 2, mapped } } })
    const islands = [15, 900].map((verts, at) => ({ index: 1 - at, verts, z_min: 1, z_max: 4 }))
    put('fault.js', `put(work, 'census.json', '${JSON.stringify({ islands })}'); process.exit(0)`)
    const check = (ranges) => {
      changeConfig((config) => Object.assign(config.expect.islands.mapped[1], ranges))
      return garment('run', '--to', 'census')
    }
    expect(await check({})).toMatchObject({ code: 0, output: expect.stringMatching(/G2 +pass/) })
    expect(await check({ verts: 16 })).toMatchObject({ code: 2, output: expect.stringContaining('count is 15') })
    expect(await check({ tris: 30 })).toMatchObject({ code: 3, stderr: expect.stringContaining('island\'s "tris"') })
  })

  test("G2 checks the parts' island numbers without expect.islands", async () => {
    const { garment, put, changeConfig } = await standInStudio()
    put('fault.js', `put(work, 'census.json', '{"islands": [{"n": 5}, {"n": 9}]}'); process.exit(0)`)
    const check = (islands) => {
      changeConfig((config) => Object.assign(Object.values(config.parts)[0], { islands }))
      return garment('run', '--to', 'census')
    }
    expect(await check([0, 1])).toMatchObject({ code: 0, output: expect.stringMatching(/G2 +pass/) })
    expect(await check([2])).toMatchObject({ code: 2, output: expect.stringContaining('no island 2') })
  })

  test.skipIf(!hasPython)("G1's snapshot may be named from the repo's root, as a studio's configs do", async () => {
    const expected = { bands: { hem: { top_m: 1 } }, drape: { snapshot: 'shots/front.png' } }
    const { garment, cli, put, workDir, workspace } = await standInStudio({ expect: expected })
    put('../shots/front.png', '')
    put('gates/g1_drape.py', 'import sys; sys.exit(" ".join(sys.argv[5:]))')
    await garment('run', '--to', 'census')
    const { stderr } = await cli('gate', 'g1', '--config', join(workDir, 'resolved.json'), '--work', workDir)
    expect(stderr).toContain(`--snapshot ${join(workspace, '..', 'shots', 'front.png')}`)
  })

  test('ends with 3, and ships nothing, when a script crashes or lies', async () => {
    const { garment, put, glbPath } = await standInStudio()
    put('out/Female_Test_Legs.glb', 'shipped')
    put('work/skirt/qc/g5.json', '{"pass": true}')
    for (const [step, fault, message] of [
      ['fit', 'process.exit(0)', 'fit reported success but wrote no 20_fit.blend'],
      [
        'skin',
        "put(work, '50_skin.blend', 'half'); console.log('KeyError'); process.exit(3)",
        'code 3. It last said: "KeyError"',
      ],
      ['g5', 'process.exit(0)', 'G5 ended with code 0 but wrote no qc/g5.json'],
      ['g5', 'report({ pass: false }); process.exit(0)', 'its report says "pass": false'],
      ['g5', 'report([]); process.exit(2)', "is not a gate's report"],
      [
        'export',
        "put(config.export.out_dir, 'Female_Test_Legs.glb', 'half'); process.exit(3)",
        'export ended with code 3',
      ],
    ]) {
      put('fault.js', `if (step === '${step}') { ${fault} }`)
      const { code, stderr } = await garment('run')
      expect(stderr).toContain(message)
      expect([code, readFileSync(glbPath, 'utf8')]).toEqual([3, 'shipped'])
    }
  })

  test.skipIf(!hasPython)("runs plain gates in Python, and shows a failure's picture", async () => {
    const { garment, put, workDir } = await standInStudio({ gates: { g5: { kind: 'plain' } } })
    put(
      'gates/g5_posed_sweep.py',
      `import json, pathlib, sys
gate = "g3" if "--rest" in sys.argv else "g5"
qc = pathlib.Path(sys.argv[sys.argv.index("--work") + 1], "qc")
qc.mkdir(exist_ok=True)
(qc / f"{gate}.png").write_bytes(b"picture")
failures = [] if gate == "g3" else [{"part": "Skirt", "detail": "NaN pokes", "frame": 13}, "a gape"]
report = {"pass": not failures, "metrics": {"mean": float("nan")}, "failures": failures, "artifacts": [f"qc\\\\{gate}.png", "../../configs/skirt.json"]}
(qc / f"{gate}.json").write_text(json.dumps(report))
sys.exit(2 if failures else 0)`,
    )
    const { code, output } = await garment('run')
    expect(code, output).toBe(2)
    expect(JSON.parse(readFileSync(join(workDir, 'qc', 'g5.json'), 'utf8'))).toMatchObject({
      failures: [{ detail: 'NaN pokes', frame: '13' }, { detail: 'a gape' }],
      artifacts: ['qc/g5.png'],
    })
    expect(readFileSync(join(workDir, 'report.html'), 'utf8')).toContain(btoa('picture'))
  })
})

test("a studio's G5 must have looked at every clip", () => {
  const spots = (...per_frame) => studioBlindSpots({ clips: ['Idle', 'Walk'] }, { metrics: { per_frame } })
  const [idle, walk] = ['Idle[Idle_Loop]@0', 'Walk[Walk_Loop]@3'].map((frame) => ({ frame, source: 'clip' }))
  expect(spots(idle, walk)).toEqual([])
  expect(spots(idle)[0]).toContain('"Walk"')
  expect(spots({ frame: 'rest', source: 'rest' })[0]).toContain('rest pose alone')
  expect(spots()).toHaveLength(1)
})

test('islands are matched by their size and height', () => {
  const [band, left, right] = [{ verts: 9, z_min: 5, z_max: 6 }, ...Array(2).fill({ verts: 9, z_min: 0, z_max: 5 })]
  expect(matchIslands([band, left, right, { verts: 4 }], [left, right, band])).toEqual([2, 1, 0, null])
})

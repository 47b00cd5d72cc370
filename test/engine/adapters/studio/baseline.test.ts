import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { readCheckpoint } from '../../../../src/engine/pipeline/checkpoints/checkpoints'
import { restoreBackup } from '../../../../src/engine/pipeline/signoff/restore'
import { listBackups } from '../../../../src/engine/project/work/backups'
import { BLENDERS, baselineWorkspace, hasBaseline, paintHem } from '../../../helpers/blender'

// The app's tests run these scripts in the newest Blender.
describe.skipIf(!hasBaseline).each(BLENDERS.slice(0, 1))("the baseline's scripts in $name", ({ blender }) => {
  test("run, compare, sign off and take hand edits, and the studio's folder loses nothing", async () => {
    const studio = await baselineWorkspace(blender)
    const { garment, workDir, glbPath, configPath } = studio
    const inWork = ['20_fit.blend', '50_skin.blend', '50_skin.blend1', 'census.json', 'resolved.json', 'qc/g5.json']
    const earlier = [glbPath, ...inWork.map((name) => join(workDir, name))]
    for (const path of earlier) {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, `the studio's ${path}`)
    }

    const compared = await garment('compare', '--json')
    expect(compared.code, compared.output).toBe(0)
    const comparison = JSON.parse(compared.stdout)
    expect(comparison).toMatchObject({ islandNumbers: [0], unknownKeys: ['parts.Skirt.wind'] })
    expect([comparison.studio.exported.tris, comparison.builtin.exported.tris]).toEqual([384, 384])
    expect(comparison.silhouetteIou).toBeGreaterThan(0.9)
    expect(readFileSync(glbPath, 'utf8')).toBe(`the studio's ${glbPath}`)

    const signed = await garment('signoff', '--by', 'Artist')
    expect(signed.code, signed.output).toBe(0)
    expect((await studio.exported()).parts.map(({ name }) => name)).toEqual(['Skirt'])
    for (const path of earlier) {
      const backup = listBackups(workDir).find(
        (candidate) => candidate.path === path && candidate.reason === 'replaced',
      )
      expect(readFileSync(backup.copy, 'utf8')).toBe(`the studio's ${path}`)
    }

    await paintHem(blender, join(workDir, '50_skin.blend'))
    const edited = await garment('run')
    expect(edited.output).toContain('The hand edits in edits/skirt/50_skin.blend stand in for skin.')
    expect(await studio.hasPaintedHem()).toBe(true)
    for (const [name, value] of Object.entries(studio.env)) vi.stubEnv(name, value)
    expect((await readCheckpoint(workDir, 'skin')).parts[0].skin.weights).toHaveLength(216 * 4)

    const shipped = listBackups(workDir).find(({ path, reason }) => path === glbPath && reason === 'replaced')
    await restoreBackup({ configPath }, shipped.id)
    expect(readFileSync(glbPath, 'utf8')).toBe(`the studio's ${glbPath}`)

    // As the studio's own orchestrator would have left the folder.
    for (const name of ['state.json', 'hand-edits.json']) rmSync(join(workDir, name))
    const gate = await studio.cli(
      'gate',
      'g5',
      '--builtin',
      '--json',
      '--config',
      join(workDir, 'resolved.json'),
      '--work',
      workDir,
    )
    expect([0, 2], gate.stderr).toContain(gate.code)
    expect(JSON.parse(gate.stdout).metrics).toMatchObject({ parts: ['Skirt'], resolved_clips: { Walk: {} } })
    expect(existsSync(join(studio.workspace, '__pycache__'))).toBe(false)
  })
})

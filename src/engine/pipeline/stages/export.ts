import { join, parse } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { Body, Garment } from '../../../shared/model'
import type { ExportFile } from '../../cloth/export/export-file'
import { lintPart, nameWarnings } from '../../cloth/export/lint'
import { withLodTextures } from '../../cloth/export/lod-textures'
import { checkReadBack } from '../../cloth/export/read-back'
import { namedAsOneMesh, slotMeshes } from '../../cloth/export/slot-meshes'
import { replacesSkin } from '../../core/geometry/replaced-skin'
import { writeGlb } from '../../io/gltf/write-glb'
import { exportFileNames } from '../../project/config/file-names'
import type { Stage, StepContext } from '../../project/work/step-context'

/**
 * Writes one GLB for each slot, and any levels of detail and trimmed body. None is written until all have passed their
 * checks.
 */
export const run: Stage = async (context) => {
  const { config, configPath } = context
  const [body, garment] = await Promise.all([context.body(), context.checkpoint('correctives')])
  const names = exportFileNames({
    name: config.name,
    export: config.export,
    parts: Object.fromEntries(garment.parts.map((part) => [part.name, part])),
  })
  checkSlotsDiffer(Object.keys(names), configPath)

  const files = await slotFiles(context, garment, body, names, '')
  const lods = config.export?.lods?.length ? await (await import('../steps/lods')).levelsOf(context, garment, body) : []
  for (const [level, lod] of lods.entries()) {
    const materials = await withLodTextures(lod.materials, level + 1)
    files.push(...(await slotFiles(context, { ...lod, materials, rig: garment.rig }, body, names, `_lod${level + 1}`)))
  }
  if (config.export?.hide_body || garment.parts.some(replacesSkin)) {
    const { trimmedBodyFiles } = await import('../steps/trimmed-body')
    files.push(...(await trimmedBodyFiles(context, body, garment, parse(files[0].name).name)))
  }
  checkFilesDiffer(files, configPath)

  for (const { name, bytes, summary } of files) {
    await context.write(`export/${name}`, bytes)
    if (config.export) await context.place(`export/${name}`, join(config.export.out_dir, name))
    context.log('info', `${name}: ${summary}, ${Math.ceil(bytes.length / 1024)} KB.`)
  }
  if (!config.export) {
    context.log('info', `The config has no export block, so the files stay in ${join(context.workDir, 'export')}.`)
  }
}

async function slotFiles(
  context: StepContext,
  garment: Garment,
  body: Body,
  names: Record<string, string>,
  suffix: string,
): Promise<ExportFile[]> {
  const { materials } = garment
  const parts = garment.parts.map((part) => lintPart(part, garment.rig ?? body.rig, context.configPath))
  const files: ExportFile[] = []
  for (const [slot, plainName] of Object.entries(names)) {
    context.signal.throwIfAborted()
    const name = plainName.replace(/\.glb$/, `${suffix}.glb`)
    const swing = parts.find((part) => part.slot === slot && part.swing)?.swing
    // A slot that does not swing may be worn alone, and then nothing adds the garment's own bones to the skeleton.
    const rig = (swing && garment.rig) ?? body.rig
    const meshes = slotMeshes(context.config.bake ? namedAsOneMesh(parts) : parts, slot, rig)
    if (!suffix) for (const warning of nameWarnings(meshes, materials, rig)) context.log('warn', warning)
    const springs = swing && (await import('../../cloth/swing/spring-bones')).springBones(swing, rig)
    const bytes = await writeGlb({ rig, meshes, materials, ...springs })
    const errorMm = await checkReadBack(name, bytes, meshes, rig)
    context.log('debug', `${name} reads back within ${errorMm.toFixed(4)} mm of the fitted positions.`)
    const triangles = meshes.reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0)
    files.push({ name, bytes, summary: `${triangles} triangles` })
  }
  return files
}

function checkFilesDiffer(files: ExportFile[], configPath: string): void {
  const names = files.map(({ name }) => name.toLowerCase())
  const twice = files.find((_, index) => names.indexOf(names[index]) < index)
  if (!twice) return
  const message = `A slot's file and an extra file would both be ${twice.name}.`
  throw new InputError({ file: configPath, place: 'parts', message, fix: 'Rename the slot.' })
}

function checkSlotsDiffer(slots: string[], configPath: string): void {
  for (const slot of slots) {
    const twin = slots.find((other) => other !== slot && other.toLowerCase() === slot.toLowerCase())
    if (!twin) continue
    const message = `The slots ${slot} and ${twin} would be one file on Windows.`
    throw new InputError({ file: configPath, place: 'parts', message, fix: 'Spell them alike.' })
  }
}

import { join } from 'node:path'
import { InputError } from '../../shared/errors'
import { exportFileNames } from '../export/file-names'
import { lintPart, nameWarnings } from '../export/lint'
import { checkReadBack } from '../export/read-back'
import { slotMeshes } from '../export/slot-meshes'
import { writeGlb } from '../formats/gltf/write-glb'
import type { Stage } from '../pipeline/step'

/** Writes one GLB a slot. None is written until all have passed their checks. */
export const run: Stage = async (context) => {
  const { config, configPath } = context
  const [{ rig }, garment] = await Promise.all([context.body(), context.checkpoint('skin')])
  const { materials } = garment
  const parts = garment.parts.map((part) => lintPart(part, rig, configPath))
  const names = exportFileNames({ ...config, parts: Object.fromEntries(parts.map((part) => [part.name, part])) })
  checkSlotsDiffer(Object.keys(names), configPath)

  const files = []
  for (const [slot, name] of Object.entries(names)) {
    context.signal.throwIfAborted()
    const meshes = slotMeshes(parts, slot)
    for (const warning of nameWarnings(meshes, materials, rig)) context.log('warn', warning)
    const bytes = await writeGlb({ rig, meshes, materials })
    const errorMm = await checkReadBack(name, bytes, meshes, rig)
    context.log('debug', `${name} reads back within ${errorMm.toFixed(4)} mm of the fitted positions.`)
    files.push({ name, bytes, triangles: meshes.reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0) })
  }

  for (const { name, bytes, triangles } of files) {
    await context.write(`export/${name}`, bytes)
    if (config.export) await context.place(`export/${name}`, join(config.export.out_dir, name))
    context.log('info', `${name}: ${triangles} triangles, ${Math.ceil(bytes.length / 1024)} KB.`)
  }
  if (!config.export) {
    context.log('info', `The config has no export block, so the files stay in ${join(context.workDir, 'export')}.`)
  }
}

function checkSlotsDiffer(slots: string[], configPath: string): void {
  for (const slot of slots) {
    const twin = slots.find((other) => other !== slot && other.toLowerCase() === slot.toLowerCase())
    if (!twin) continue
    const message = `The slots ${slot} and ${twin} would be one file on Windows.`
    throw new InputError({ file: configPath, place: 'parts', message, fix: 'Spell them alike.' })
  }
}

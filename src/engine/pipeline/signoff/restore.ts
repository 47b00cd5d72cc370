import { resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { Backup } from '../../../shared/history'
import type { GarmentRef } from '../../../shared/status'
import { writeAtomic } from '../../io/files/atomic'
import { markFile } from '../../io/files/file-mark'
import type { Resolution } from '../../project/config/resolve'
import { backupBytes, keepingReplaced, listBackups } from '../../project/work/backups'
import { WorkFolder } from '../../project/work/work-folder'
import { replacePlaced, requirePlaceable } from '../shipped/place'
import { retireLeftovers } from '../shipped/ship'
import { readRecord, recordPath } from '../shipped/signoff-record'
import { resolveDeep } from './review'

/** Puts the last signed-off GLBs back where they were placed, and returns their paths. */
export async function restoreSignedOff(ref: GarmentRef): Promise<string[]> {
  const resolution = await resolveDeep(ref)
  const record = readRecord(resolution)
  if (!record || record === 'damaged')
    throw new InputError({
      file: recordPath(resolution),
      message: record ? 'The sign-off record was edited or is damaged.' : `${resolution.config.name} has no sign-off.`,
      fix: 'If one was committed, get it back from git.',
    })
  const backups = listBackups(resolution.workDir)
  const outputs = Object.entries(record.outputs).map(([name, { sha256 }]) => ({
    path: resolve(resolution.workspace, name),
    sha256,
  }))
  const wanted: Backup[] = []
  for (const { path, sha256 } of outputs) {
    if ((await markFile(path)).sha256 === sha256) continue
    const backup = backups.find((candidate) => candidate.sha256 === sha256 && candidate.path === path)
    if (!backup)
      throw new InputError({
        file: path,
        message: 'This machine has no copy of the file as it was signed off.',
        fix: 'Get it from git, or from the machine that signed it off.',
      })
    wanted.push(backup)
  }
  const paths = outputs.map(({ path }) => path)
  await restore(resolution, wanted, paths)
  return paths
}

/** Puts one of `listBackups` back where it came from, and returns that path. */
export async function restoreBackup(ref: GarmentRef, id: string): Promise<string[]> {
  const resolution = await resolveDeep(ref)
  const backup = listBackups(resolution.workDir).find((candidate) => candidate.id === id)
  if (!backup)
    throw new InputError({
      file: ref.configPath,
      message: `The garment has no backup "${id}".`,
      fix: 'Choose one from its list of backups.',
    })
  await restore(resolution, [backup])
  return [backup.path]
}

/**
 * Restores backups, after checking that every copy is whole. With `only`, our other files are removed from `out_dir`.
 */
async function restore(resolution: Resolution, backups: Backup[], only?: string[]): Promise<void> {
  for (const { path } of backups) await requirePlaceable(resolution, path)
  const contents = await Promise.all(backups.map(backupBytes))
  await WorkFolder.open(resolution, {}, async (folder) => {
    for (const [index, { path }] of backups.entries())
      if (!folder.isInput(path)) await replacePlaced(folder, path, contents[index])
      // A studio's MD script replaces meshes and snapshots that later steps read.
      else await keepingReplaced(resolution.workDir, [path], () => writeAtomic(path, contents[index]))
    if (only) await retireLeftovers(folder, only)
    await folder.save()
  })
}

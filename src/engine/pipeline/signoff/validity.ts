import { basename, resolve } from 'node:path'
import { EDITABLE_STAGES } from '../../../shared/blender'
import { asList } from '../../../shared/config/fields'
import type { SignoffStatus } from '../../../shared/signoff'
import { hashText, isTextFile } from '../../io/files/content-hash'
import { type FileMark, markFile, matchesMark } from '../../io/files/file-mark'
import { portablePath } from '../../io/files/portable-path'
import type { Resolution } from '../../project/config/resolve'
import { handEditOf } from '../../project/work/hand-edits'
import { migratedPath } from '../../project/work/migrate'
import { configHash, type SignedFile, type SignoffRecord } from '../shipped/signoff-record'

export async function signedFile(path: string, { sha256 }: FileMark): Promise<SignedFile> {
  return sha256 && isTextFile(path) ? { sha256, text_sha256: await hashText(path) } : { sha256 }
}

/** Each file that a record vouches for, by where it is on this machine. */
export function signedFiles(
  deep: Resolution,
  record: SignoffRecord,
): { name: string; path: string; file: SignedFile }[] {
  const packs = [...asList(deep.config.skin.anim_pack), ...asList(deep.config.expect.penetration?.anim_pack)]
  return [...Object.entries(record.inputs), ...Object.entries(record.outputs)].flatMap(([name, file]) => {
    const path = migratedPath(deep, resolve(deep.workspace, name))
    const namesakes = name in record.inputs ? packs.filter((pack) => basename(pack) === basename(name)) : []
    const moved = namesakes.filter(
      (pack) => !Object.keys(record.inputs).some((input) => resolve(deep.workspace, input) === pack),
    )
    return [...(moved.length > 0 && !packs.includes(path) ? [] : [path]), ...moved].map((at) => ({
      name,
      path: at,
      file,
    }))
  })
}

/**
 * Compares a record with the garment as it is now. `deep` is its config resolved for deep QC. `marks`, by absolute
 * path, save reading files that have not been touched.
 */
export async function signoffStatus(
  deep: Resolution,
  record: SignoffRecord | 'damaged',
  marks = new Map<string, FileMark>(),
): Promise<SignoffStatus> {
  if (record === 'damaged')
    return { by: '', at: '', waivers: [], voidReasons: ['the sign-off record was edited or is damaged'] }
  const voidReasons = record.config.sha256 === configHash(deep) ? [] : ['the config changed']
  for (const { name, path, file } of signedFiles(deep, record)) {
    const change = await changeOf(path, file, marks.get(path))
    if (change) voidReasons.push(`${name} ${change}`)
  }
  for (const stage of EDITABLE_STAGES) {
    const edit = await handEditOf(deep, stage)
    const isSigned = Object.values(record.inputs).some(({ sha256 }) => sha256 === edit?.sha256)
    const name = edit && portablePath(deep.workspace, edit.path)
    if (name && !isSigned && !voidReasons.includes(`${name} changed`)) voidReasons.push(`${name} was edited by hand`)
  }
  return { by: record.by, at: record.at, note: record.note, waivers: record.waivers, voidReasons }
}

async function changeOf(path: string, signed: SignedFile, known?: FileMark): Promise<string | undefined> {
  const { sha256 } = known && (await matchesMark(path, known)) ? known : await markFile(path)
  if (sha256 === signed.sha256) return undefined
  if (sha256 === null) return 'is missing'
  if (signed.sha256 === null) return 'has appeared'
  return signed.text_sha256 && signed.text_sha256 === (await hashText(path)) ? undefined : 'changed'
}

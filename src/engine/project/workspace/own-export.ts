/**
 * Gives a new config exported files of its own. A new name is not enough, since a renamed garment keeps its set and
 * folder.
 */
import { editValue } from '../../../shared/config/edit'
import { isObject, type JsonObject, valueAt } from '../../../shared/config/json'
import { mergeChain, readChain } from '../config/chain'
import { absolutePath } from '../config/paths'
import { listConfigs } from './list-configs'

/** `config` is what `text` says, with its parents merged in. Where another garment writes its files, the set gets a number. */
export async function withOwnExport(workspace: string, text: string, config: JsonObject): Promise<string> {
  const taken = new Set<string>()
  for (const path of await listConfigs(workspace)) {
    const chain = await readChain(path, workspace).catch(() => undefined)
    if (chain) for (const file of exportedFiles(workspace, mergeChain(chain))) taken.add(file)
  }
  const set = String(valueAt(config, ['export', 'set']))
  const isTaken = (name: string): boolean => exportedFiles(workspace, config, name).some((file) => taken.has(file))
  if (!isTaken(set)) return text
  let number = 2
  while (isTaken(`${set}${number}`)) number++
  return editValue(text, ['export', 'set'], `${set}${number}`)
}

/**
 * Returns a key for each slot's file. It reads the raw config, since one that does not resolve still owns its files.
 */
function exportedFiles(workspace: string, config: JsonObject, set = valueAt(config, ['export', 'set'])): string[] {
  const [folder, gender] = ['out_dir', 'gender'].map((key) => valueAt(config, ['export', key]))
  if (typeof folder !== 'string' || !isObject(config.parts)) return []
  const slots = Object.keys(config.parts).map((part) => valueAt(config, ['parts', part, 'slot']))
  return slots.map((slot) => JSON.stringify([absolutePath(folder, workspace), gender, set, slot]).toLowerCase())
}

/** Renames a part in a config and in every config that extends it. */
import { basename } from 'node:path'
import { valueAt } from '../../../shared/config/json'
import { looseJson } from '../../../shared/config/jsonc'
import { type ConfigLayer, layersOf, withRename } from '../../../shared/config/origin'
import { InputError } from '../../../shared/errors'
import { readChain } from '../config/chain'
import { allOrNone, rewrite } from './file-changes'
import { listConfigs } from './list-configs'

export interface PartRename {
  part: string
  name: string
}

type Rewrite = (text: string) => string

/**
 * Returns the change that it made to each config, by path, so that the caller can make it in drafts too. `draftOf`
 * gives a config's unsaved text, in which the new name must also be free.
 */
export async function renamePartInConfigs(
  { configPath, workspace, part, name }: { configPath: string; workspace: string } & PartRename,
  draftOf: (configPath: string) => string | undefined,
): Promise<Map<string, Rewrite>> {
  const [own, ...ancestors] = await readChain(configPath, workspace)
  const files = [own]
  for (const path of await listConfigs(workspace)) {
    const [file, ...parents] = await readChain(path, workspace).catch(() => [])
    if (parents.some((parent) => parent.path === configPath)) files.push(file)
  }
  const hasName = (text = ''): boolean => valueAt(looseJson(text), ['parts', name]) !== undefined
  const taken = files.find(({ path, text }) => hasName(text) || hasName(draftOf(path)))
  if (taken)
    throw new InputError({ message: `${basename(taken.path)} has a part named "${name}".`, fix: 'Choose another.' })

  const renamer =
    (parents: ConfigLayer[]): Rewrite =>
    (text) =>
      withRename(text, layersOf(looseJson(text), parents), ['parts', part], name)
  // A descendant inherits the renamed checks, so only what it says itself has to change.
  const rewrites = files.map((file) => renamer(file === own ? ancestors : []))
  await allOrNone(
    files.flatMap((file, at) => {
      const text = rewrites[at](file.text)
      return text === file.text ? [] : rewrite(file, text)
    }),
  )
  return new Map(files.map(({ path }, at) => [path, rewrites[at]]))
}

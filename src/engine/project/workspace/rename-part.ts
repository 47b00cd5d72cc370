/** What a part's new name means for its config, and for every config that extends that one. */
import { basename } from 'node:path'
import { type JsonObject, keysAt, sameJson, valueAt } from '../../../shared/config/json'
import { looseJson } from '../../../shared/config/jsonc'
import { type ConfigLayer, layersOf, withRename } from '../../../shared/config/origin'
import { InputError } from '../../../shared/errors'
import { type ConfigFile, readChain } from '../config/chain'
import { listConfigs } from './list-configs'

export interface PartRename {
  part: string
  name: string
}

/** A change to one config, as a function, so that it can be made in the config's drafts too. */
export interface ConfigRewrite {
  file: ConfigFile
  rewrite(text: string): string
}

interface Family {
  configPath: string
  workspace: string
  /** Gives a config's unsaved text, in which a new name must also be free. */
  draftOf(configPath: string): string | undefined
}

/** The rewrites that rename a part in a config and in its descendants. */
export async function rewritesForRename(family: Family, rename: PartRename): Promise<ConfigRewrite[]> {
  const [own, ...ancestors] = await readChain(family.configPath, family.workspace)
  return [renaming(family, own, ancestors, [rename]), ...(await inDescendants(family, [rename]))]
}

/**
 * The rewrites with which descendants follow a config whose text is edited. A part counts as renamed there when it has
 * gone, and one new part takes the same cloth.
 */
export async function rewritesForEdit(family: Family, before: string, after: string): Promise<ConfigRewrite[]> {
  const [old, now] = [before, after].map(looseJson)
  const [gone, added] = [partsOnlyIn(old, now), partsOnlyIn(now, old)]
  const renames = gone.flatMap((part) => {
    const isSame = (config: JsonObject) => (other: string) => sameJson(clothOf(config, other), clothOf(old, part))
    const heirs = added.filter(isSame(now))
    return heirs.length === 1 && gone.filter(isSame(old)).length === 1 ? { part, name: heirs[0] } : []
  })
  if (renames.length === 0) return []
  const [, ...ancestors] = await readChain(family.configPath, family.workspace).catch(() => [])
  // An entry that only overrides an inherited part leaves that part in place when it goes.
  const inherited = keysAt(layersOf(old, ancestors).inherited, ['parts'])
  return inDescendants(
    family,
    renames.filter(({ part, name }) => !inherited.includes(part) && !inherited.includes(name)),
  )
}

const partsOnlyIn = (config: JsonObject, other: JsonObject): string[] =>
  keysAt(config, ['parts']).filter((part) => valueAt(config, ['parts', part]) && !valueAt(other, ['parts', part]))

const clothOf = (config: JsonObject, part: string) =>
  ['type', 'islands', 'groups', 'band_z'].map((key) => valueAt(config, ['parts', part, key]) ?? null)

/** A descendant inherits the renamed checks, so only what it says itself has to change. */
async function inDescendants(family: Family, renames: PartRename[]): Promise<ConfigRewrite[]> {
  const rewrites: ConfigRewrite[] = []
  for (const path of await listConfigs(family.workspace)) {
    const [file, ...parents] = await readChain(path, family.workspace).catch(() => [])
    if (parents.some((parent) => parent.path === family.configPath)) rewrites.push(renaming(family, file, [], renames))
  }
  return rewrites
}

function renaming({ draftOf }: Family, file: ConfigFile, parents: ConfigLayer[], renames: PartRename[]): ConfigRewrite {
  const parts = [file.json, looseJson(draftOf(file.path) ?? '')].flatMap((config) => keysAt(config, ['parts']))
  const taken = renames.find(({ name }) => parts.includes(name))
  if (taken) {
    throw new InputError({
      message: `${basename(file.path)} has a part named "${taken.name}".`,
      fix: 'Choose another.',
    })
  }
  const renamed = (text: string, { part, name }: PartRename): string =>
    withRename(text, layersOf(looseJson(text), parents), ['parts', part], name)
  return { file, rewrite: (text) => renames.reduce(renamed, text) }
}

/** The workspace's other garments, read just far enough to know what they put into the game. */
import { join, resolve } from 'node:path'
import * as z from 'zod'
import { withoutNulls } from '../../../shared/config/json'
import { configSchema } from '../../../shared/config/schema'
import { portablePath } from '../../io/files/portable-path'
import { mergeChain, readChain } from '../../project/config/chain'
import { absolutePath } from '../../project/config/paths'
import { listConfigs } from '../../project/workspace/list-configs'
import { type Exported, genderIndex, requireExport, type Subject } from './project'

export type Neighbour = Exported & { configPath: string }

const AT_ONCE = 64

const neighbourSchema = configSchema.pick({ name: true, catalog: true, verify: true }).extend({
  export: configSchema.shape.export.unwrap(),
  parts: z.record(z.string(), z.object({ slot: z.string().default('Body') })),
})

/** Lists the workspace's garments, without base configs, those under `configs/tests/`, and any too broken to run. */
export async function exportedGarments(workspace: string): Promise<Neighbour[]> {
  const paths = (await listConfigs(workspace)).filter(
    (path) => !/^configs\/tests\//i.test(portablePath(workspace, path)),
  )
  const garments: Neighbour[] = []
  for (let start = 0; start < paths.length; start += AT_ONCE) {
    const read = await Promise.all(paths.slice(start, start + AT_ONCE).map((path) => readNeighbour(path, workspace)))
    garments.push(...read.filter((garment) => garment !== undefined))
  }
  return garments
}

async function readNeighbour(configPath: string, workspace: string): Promise<Neighbour | undefined> {
  const chain = await readChain(configPath, workspace).catch(() => undefined)
  const json = chain && withoutNulls(mergeChain(chain))
  const { data } = neighbourSchema.safeParse(json)
  if (!data || !(json?.source || json?.md)) return undefined
  return { ...data, configPath, export: { ...data.export, out_dir: absolutePath(data.export.out_dir, workspace) } }
}

export async function neighboursOf({ config, configPath, workspace }: Subject): Promise<Neighbour[]> {
  const all = await exportedGarments(workspace)
  // `garment gate` knows its garment by the resolved file alone, so the name counts too.
  return all.filter((other) => other.name !== config.name && other.configPath !== resolve(configPath))
}

export function slugOf(garment: Exported): string {
  return garment.verify?.slug ?? garment.export.set.toLowerCase()
}

export function baselineFolder(garment: Exported, workspace: string): string {
  return absolutePath(garment.verify?.baseline_dir || join('baselines', slugOf(garment)), workspace)
}

export interface WornSet {
  /** The garments that are worn together, this one included, in the order of their names. */
  members: Neighbour[]
  /** Garments of another set or gender that use the same baseline folder. */
  strangers: Neighbour[]
}

export async function outfitOf(subject: Subject): Promise<WornSet> {
  const { name, catalog, verify, parts, export: target } = requireExport(subject)
  const own = { name, catalog, verify, parts, export: target, configPath: subject.configPath }
  const outfit = ({ export: { set, gender } }: Exported): string => `${genderIndex(gender)}${set.toLowerCase()}`
  const baseline = (garment: Exported): string => baselineFolder(garment, subject.workspace).toLowerCase()
  const sharing = (await neighboursOf(subject)).filter((other) => baseline(other) === baseline(own))
  return {
    members: [own, ...sharing.filter((other) => outfit(other) === outfit(own))].sort((a, b) =>
      a.name < b.name ? -1 : 1,
    ),
    strangers: sharing.filter((other) => outfit(other) !== outfit(own)),
  }
}

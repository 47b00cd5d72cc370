/** A studio's `census.json`, which has those of our figures that its script chose to write. */
import { join } from 'node:path'
import * as z from 'zod'
import type { CensusIsland } from '../../../shared/census'
import type { Config } from '../../../shared/config/schema'
import type { IslandFigures } from '../../../shared/engine-comparison'
import { InputError } from '../../../shared/errors'
import { readScriptJson } from '../../io/process/script-json'
import type { Gate } from '../../project/work/step-context'
import { type CensusMetrics, checkCensus } from './check-census'

const figure = z.number().optional().catch(undefined)
const names = z.array(z.string()).catch([])
const islandSchema = z.object({
  verts: z.number(),
  ...{ index: figure, tris: figure, area: figure, x_min: figure, x_max: figure, z_min: figure, z_max: figure },
  ...{ groups: names, materials: names },
})
const censusSchema = z.object({ islands: z.array(islandSchema) })

type Island = z.infer<typeof islandSchema>

/** The figures that each key of `expect.islands.mapped` is held against. */
const FIGURES: Record<string, (keyof Island)[]> = {
  tris: ['tris'],
  x: ['x_min', 'x_max'],
  z: ['z_min', 'z_max'],
  z_span: ['z_min', 'z_max'],
  z_min: ['z_min'],
  z_max: ['z_max'],
}

const byIndex = (a: Island, b: Island): number => (a.index ?? 0) - (b.index ?? 0)

/** Reads the studio's islands, in the order of their numbers. */
function readIslands(workDir: string): Island[] | undefined {
  const islands = readScriptJson(join(workDir, 'census.json'), censusSchema)?.islands
  return islands?.sort(byIndex)
}

/** Reads the islands for their count alone, which is enough to check the parts' island numbers. */
function countIslands(workDir: string): Island[] | undefined {
  const listSchema = z.object({ islands: z.array(z.object({ index: figure })) })
  const listed = readScriptJson(join(workDir, 'census.json'), listSchema)?.islands
  return listed?.map(({ index }) => ({ index, verts: 0, groups: [], materials: [] })).sort(byIndex)
}

export function islandsIn(workDir: string): IslandFigures[] | undefined {
  return readIslands(workDir)?.map(({ verts, z_min, z_max }) => ({ verts, z_min, z_max }))
}

/** Our G2, for a studio that has no script for it. */
export const checkStudioCensus: Gate<CensusMetrics> = async ({ config, workDir }) => {
  const islands = readIslands(workDir) ?? (config.expect.islands ? undefined : countIslands(workDir))
  const lack = islands ? lackOf(islands, config) : 'an "islands" list with each one\'s "verts"'
  if (islands && !lack) return checkCensus(config, { islands: islands.map(asOurs) })
  throw new InputError({
    file: join(workDir, 'census.json'),
    message: `The workspace has no gates/g2_census.py, and our G2 needs ${lack} here.`,
    fix: 'Add that script, or have the census write it.',
  })
}

function lackOf(islands: Island[], { expect }: Config): string | undefined {
  if (islands.some(({ index }, at) => index !== undefined && index !== at)) return 'islands numbered from 0'
  const rules = Object.values(expect.islands?.mapped ?? {}).flatMap((ranges) => Object.keys(ranges))
  const needed = Object.entries(FIGURES).flatMap(([rule, keys]) => (rules.includes(rule) ? keys : []))
  const missing = needed.find((key) => islands.some((island) => island[key] === undefined))
  return missing && `each island's "${missing}"`
}

/**
 * Converts a studio's island to our form. Its triangles are taken as twice its vertices, which is near enough to tell a
 * scrap from a panel.
 */
function asOurs(island: Island, index: number): CensusIsland {
  const { tris = 2 * island.verts, area = 0, x_min = 0, x_max = 0, z_min = 0, z_max = 0 } = island
  return { ...island, index, tris, area, x_min, x_max, y_min: 0, y_max: 0, z_min, z_max }
}

/** Says what is shipped. Every tab, command and sign-off asks this module, and none looks in `out_dir` itself. */
import { basename, dirname, join, resolve } from 'node:path'
import type { GateId } from '../../../shared/reports'
import type { FileChecks, Shipped, ShippedFile, ShippedState } from '../../../shared/shipped'
import { markFile, matchesMark, stampOf } from '../../io/files/file-mark'
import { portablePath } from '../../io/files/portable-path'
import { exportFileNames } from '../../project/config/file-names'
import type { Resolution } from '../../project/config/resolve'
import type { WorkState } from '../../project/work/work-state'
import { exportDestinations } from './claims'
import { ownPlacements } from './placements'
import type { SignoffRecord } from './signoff-record'
import type { JudgedStep } from './step-status'

export interface Signed {
  record: SignoffRecord
  holds: boolean
}

/** Compares the files on disk with what the present inputs make, as `steps` record it, and with the sign-off. */
export async function readShipped(
  resolution: Resolution,
  state: WorkState,
  steps: JudgedStep[],
  signed?: Signed,
): Promise<Shipped> {
  const { workspace, workDir, config } = resolution
  const made = madeFiles(resolution, steps)
  const signedHashes = new Map(
    Object.entries(signed?.record.outputs ?? {}).map(([path, { sha256 }]) => [resolve(workspace, path), sha256]),
  )
  const wanted = signed?.holds ? signedHashes : made
  const placed = await ownPlacements(resolution, state)
  const expected = wanted ? [...wanted.keys()] : usualFiles(resolution, state, [...signedHashes.keys()])
  const slotNames = Object.values(exportFileNames(config))

  async function describe(path: string): Promise<ShippedFile> {
    const written = state.written[portablePath(workDir, path)]
    const isOurs = written !== undefined && (await matchesMark(path, written))
    const { sha256, bytes } = isOurs ? written : await markFile(path)
    const placement = placed.get(path)?.sha256 === sha256 ? placed.get(path) : undefined
    const isSigned = sha256 !== null && signedHashes.get(path) === sha256
    const stateOf = (): ShippedState => {
      if (sha256 === null) return 'missing'
      if (wanted?.get(path) === sha256) return 'current'
      if (!placement && !isSigned && (config.export || !isOurs)) return 'foreign'
      return wanted && !wanted.has(path) ? 'leftover' : 'stale'
    }
    const checksOfFile = (): FileChecks | undefined => {
      if (signed?.holds && isSigned) return signedChecks(signed.record)
      if (made?.get(path) === sha256) return checksOf(steps)
      return signed && isSigned ? signedChecks(signed.record) : placement?.checks
    }
    const name = basename(path)
    const kind = slotNames.includes(name) ? 'garment' : kindOfExtra(name)
    const facts = { name, path, kind, bytes, version: stampOf(path), isSigned } as const
    return { ...facts, state: stateOf(), run: placement?.run, checks: checksOfFile() }
  }

  const described = await Promise.all([...new Set([...expected, ...placed.keys()])].map(describe))
  // A file that the config no longer asks for is listed only while it exists and is ours.
  const files = described.filter(
    ({ path, state }) => expected.includes(path) || !['missing', 'foreign'].includes(state),
  )
  const whyNotCurrent = whyNot(files, steps, wanted !== undefined)
  const isWaiting = made && whyNotCurrent && config.export
  return { files, whyNotCurrent, waitingIn: isWaiting ? waitingFolder(resolution, steps) : undefined }
}

/** The verdicts of the gates that have looked at the present inputs. */
export function checksOf(steps: JudgedStep[]): FileChecks {
  const looked = steps.filter(({ kind, record }) => kind === 'gate' && record)
  const gates = Object.fromEntries(looked.map(({ id, state }) => [id, state]))
  const isDeep = looked.every(({ group, isDeep }) => isDeep || group !== 'mesh')
  return { qc: isDeep && looked.length > 0 ? 'deep' : 'light', gates }
}

function signedChecks({ reports }: SignoffRecord): FileChecks {
  const verdicts = Object.entries(reports).map(([gate, { pass }]) => [gate as GateId, pass ? 'passed' : 'waived'])
  return { qc: 'deep', gates: Object.fromEntries(verdicts) }
}

/** The hash of each file that the present inputs make, by where it belongs. Undefined until export is up to date. */
function madeFiles(
  { workspace, workDir, config }: Resolution,
  steps: JudgedStep[],
): Map<string, string | null> | undefined {
  const exported = steps.find(({ id }) => id === 'export')?.record
  if (!exported) return undefined
  if (!config.export) {
    const outputs = Object.entries(exported.outputs).filter(([path]) => path.startsWith('export/'))
    return new Map(outputs.map(([path, { sha256 }]) => [join(workDir, path), sha256]))
  }
  // Export's files come first, though a studio's bake places its textures earlier.
  const records = steps.flatMap(({ group, record }) => (group === 'mesh' && record) || []).reverse()
  return new Map(
    records.flatMap(({ placements, outputs }) =>
      Object.entries(placements).map(([from, to]) => [resolve(workspace, to), outputs[from].sha256] as const),
    ),
  )
}

/** Guesses the garment's files, for when it is not known which files the present inputs make. */
function usualFiles(resolution: Resolution, state: WorkState, signedPaths: string[]): string[] {
  const { config, workDir } = resolution
  if (config.export) return [...exportDestinations(resolution), ...signedPaths.filter(stampOf)]
  const slots = Object.values(exportFileNames(config)).map((name) => `export/${name}`)
  const earlier = Object.keys(state.steps.export?.outputs ?? {}).filter((path) => path.startsWith('export/'))
  return [...slots, ...earlier].map((path) => join(workDir, path))
}

function waitingFolder({ workDir }: Resolution, steps: JudgedStep[]): string {
  const [first = 'export/'] = Object.keys(steps.find(({ id }) => id === 'export')?.record?.placements ?? {})
  return dirname(join(workDir, first))
}

function kindOfExtra(name: string): ShippedFile['kind'] {
  if (name.endsWith('_body_mask.json')) return 'mask'
  if (!name.endsWith('.glb')) return 'other'
  if (name.endsWith('_body.glb')) return 'body'
  return /_lod\d+\.glb$/.test(name) ? 'lod' : 'garment'
}

function whyNot(files: ShippedFile[], steps: JudgedStep[], isKnown: boolean): string | undefined {
  const behind = files.find(({ state }) => state !== 'current' && state !== 'leftover')
  if (!behind) return files.length > 0 ? undefined : 'Nothing has been exported.'
  if (files.every(({ state }) => state === 'missing')) return 'Nothing has been exported.'
  if (behind.state === 'missing') return `${behind.name} has not been exported.`
  if (behind.state === 'foreign') return `${behind.name} was made or changed elsewhere.`
  const cause = isKnown ? undefined : steps.find(({ kind, state }) => kind === 'stage' && state === 'stale')?.reason
  return `${behind.name} is stale: ${cause ?? 'it was made from other inputs'}.`
}

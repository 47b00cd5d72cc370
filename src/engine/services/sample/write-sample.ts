import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import { namesIn, writeAtomic } from '../../io/files/atomic'
import { hashBytes, hashFile } from '../../io/files/hash'
import { readStored, writeStored } from '../../io/files/stored'

interface SampleWorkspace {
  /** The garments' configs: first the T-shirt, which passes deep QC, and last the stiff skirt, which fails G5. */
  configs: string[]
  /** Files that the user has changed, and that were left as they are. */
  changed: string[]
}

/** What was written, so that the user's changes can be told from an older sample's files. */
interface SampleRecord {
  build?: string
  /** The hash of each written file, by its path under the folder. */
  hashes: Record<string, string>
}

const RECORD_FILE = '.sample.json'
const RECORD_VERSION = 1
const GARMENTS = ['tshirt', 'trousers', 'skirt', 'swing_skirt', 'stiff_skirt']
const SYSTEM_FILE = /^(\..*|desktop\.ini|thumbs\.db)$/i

/** Writes the sample into a new or empty folder. In an earlier sample, it renews all but what the user changed. */
export async function writeSampleWorkspace(path: string): Promise<SampleWorkspace> {
  const folder = resolve(path)
  const record = readStored<SampleRecord>(join(folder, RECORD_FILE), RECORD_VERSION) ?? (await claim(folder))
  const isCurrent =
    record.build === __ENGINE_BUILD__ && Object.keys(record.hashes).every((name) => existsSync(join(folder, name)))
  const hashes = isCurrent ? record.hashes : await renew(folder, record)
  const changed: string[] = []
  for (const [name, hash] of Object.entries(hashes)) {
    if ((await hashFile(join(folder, name))) !== hash) changed.push(join(folder, name))
  }
  return { configs: GARMENTS.map((name) => join(folder, 'configs', `${name}.json`)), changed }
}

export function isSampleWorkspace(folder: string): boolean {
  return existsSync(join(folder, RECORD_FILE))
}

/**
 * Claims a folder for the sample, which must be new or empty. In a real workspace, the sample's `anim/UAL1.glb` would
 * become the clips that every garment is checked with.
 */
async function claim(folder: string): Promise<SampleRecord> {
  const names = namesIn(folder)
  if (!names.includes(RECORD_FILE) && names.some((name) => !SYSTEM_FILE.test(name))) {
    throw new InputError({
      file: folder,
      message: 'This folder holds other files, and the sample needs one to itself.',
      fix: 'Choose a new or empty folder.',
    })
  }
  const record = { hashes: {} }
  await writeStored(join(folder, RECORD_FILE), RECORD_VERSION, record)
  return record
}

async function renew(folder: string, earlier: SampleRecord): Promise<SampleRecord['hashes']> {
  const { buildSampleFiles } = await import('./sample-files')
  const hashes: SampleRecord['hashes'] = {}
  for (const [name, content] of Object.entries(await buildSampleFiles())) {
    const file = join(folder, name)
    hashes[name] = hashBytes(content)
    const found = existsSync(file) ? await hashFile(file) : undefined
    if (!found || (found === earlier.hashes[name] && found !== hashes[name])) await writeAtomic(file, content)
  }
  await writeStored(join(folder, RECORD_FILE), RECORD_VERSION, { build: __ENGINE_BUILD__, hashes })
  return hashes
}

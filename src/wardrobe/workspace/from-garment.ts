/** From the pipeline to the wardrobe: an exported garment, and the sample. */
import { existsSync } from 'node:fs'
import { mkdtemp } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, extname, join, relative } from 'node:path'
import { removePath } from '../../engine/io/files/atomic'
import { hashBytes } from '../../engine/io/files/hash'
import { runGarment } from '../../engine/pipeline/runner/run'
import { standingOf } from '../../engine/pipeline/status/standing'
import { isSampleWorkspace, writeSampleWorkspace } from '../../engine/services/sample/write-sample'
import { asList } from '../../shared/config/fields'
import { InputError } from '../../shared/errors'
import type { GarmentRef } from '../../shared/status'
import type { Profile, WardrobeItem } from '../../shared/wardrobe/records'
import type { ItemDetails } from '../../shared/wardrobe/requests'
import { importBody } from '../character/models'
import { addItem, changeItem, guessCategory, sourceAt } from '../items'
import { createCharacterProfile, switchProfile, updateProfile } from '../profiles'
import type { Session } from '../session'
import { takeFrom } from '../sources'
import { sameName } from '../store/store'
import { slotExports } from './exports'

const SAMPLE_ITEMS: Record<string, ItemDetails> = {
  tshirt: {
    name: 'Breton T-shirt',
    fit: 'regular',
    material: 'cotton jersey',
    season: ['spring', 'summer'],
    occasion: ['casual'],
  },
  trousers: { name: 'Jeans', fit: 'slim', material: 'denim', occasion: ['casual'] },
  skirt: { name: 'Tartan skirt', fit: 'loose', material: 'wool', occasion: ['casual', 'work'] },
}

/**
 * Adds each exported slot, approved, to the character that has the garment's body, and makes that profile active.
 * The profile is created if there is none. An item that the same config made before takes the new export.
 */
export function addGarment(session: Session, ref: GarmentRef): Promise<WardrobeItem[]> {
  return addExports(session, ref)
}

/** `sampleDetails` marks a garment of the temporary sample, whose files its item cannot follow. */
async function addExports(session: Session, ref: GarmentRef, sampleDetails?: ItemDetails): Promise<WardrobeItem[]> {
  const { store } = session
  const standing = await standingOf(ref)
  const { config, configPath, workspace } = standing.light
  if (standing.shipped.whyNotCurrent) {
    const message = `${config.name} has no export that is up to date. ${standing.shipped.whyNotCurrent}`
    throw new InputError({ message, fix: 'Run it first.' })
  }
  const files = slotExports(standing)
  const profile = await characterWith(session, config.body, asList(config.skin.anim_pack))
  const added: WardrobeItem[] = []
  for (const { slot, path, qc } of files) {
    const garment = { configPath, workspace, gameDir: ref.gameDir, slot }
    const source_store = `${config.name}/${slot}`
    const items = store.all('wardrobe_items', profile).filter((item) => item.status !== 'removed')
    const namesakes = items.filter((item) => item.source_store === source_store)
    const { sha256 } = await sourceAt(path)
    let item = sampleDetails
      ? namesakes[0]
      : (items.find((one) => follows(one, garment)) ??
        namesakes.find((one) => canAdopt(one, sha256, workspace)) ??
        items.find((one) => wasRenamed(one, path, sha256)))
    if (!item) {
      const parts = Object.keys(config.parts).filter((part) => config.parts[part].slot === slot)
      const own = files.length > 1 ? `${config.name} (${slot})` : config.name
      const name = items.some((one) => sameName(one.name, own)) ? `${own} (${basename(workspace)})` : own
      const category = files.length > 1 ? guessCategory(...parts, slot) : guessCategory(config.name, ...parts, slot)
      item = await addItem(session, {
        profile: profile.profile_id,
        path,
        name,
        category,
        source_store,
        ...sampleDetails,
      })
      if (sampleDetails) item = changeItem(store, item, { source: undefined })
    }
    if (!sampleDetails) item = await takeFrom(store, profile, item, { path, garment })
    added.push(changeItem(store, item, { status: 'approved', qc: sampleDetails ? (item.qc ?? qc) : qc }))
  }
  return added
}

function follows({ source }: WardrobeItem, { configPath, slot }: GarmentRef & { slot: string }): boolean {
  return source?.garment?.slot === slot && relative(source.garment.configPath, configPath) === ''
}

/**
 * Whether a garment may take over the item of the same name, which follows no config that is still there. Only the
 * same content shows that they are one garment, except in the sample, whose items were made for it.
 */
function canAdopt({ source, garment_ref }: WardrobeItem, sha256: string, workspace: string): boolean {
  if (source?.garment && existsSync(source.garment.configPath)) return false
  return (source?.sha256 ?? garment_ref) === sha256 || (!source && isSampleWorkspace(workspace))
}

/** Whether the item's config has gone, and the export is the file or the content that the item last took. */
function wasRenamed({ source }: WardrobeItem, path: string, sha256: string): boolean {
  if (!source?.garment || existsSync(source.garment.configPath)) return false
  return relative(source.path, path) === '' || source.sha256 === sha256
}

async function characterWith(session: Session, bodyPath: string, packs: string[]): Promise<Profile> {
  const bodyRef = hashBytes((await importBody(bodyPath)).bytes)
  const profiles = session.store.profiles()
  const alike = profiles.filter((profile) => profile.character?.body_ref === bodyRef)
  const found = alike.find((profile) => profile.active) ?? alike[0]
  if (found) return switchProfile(session, { profile: found.profile_id })
  const stem = basename(bodyPath, extname(bodyPath))
    .replaceAll('_', ' ')
    .replace(/^./, (first) => first.toUpperCase())
  let name = stem
  for (let copy = 2; profiles.some((profile) => sameName(profile.display_name, name)); copy++) name = `${stem} ${copy}`
  return (await createCharacterProfile(session, { name, bodyPath, packs })).profile
}

/**
 * The sample's mannequin and three of its garments. They are run in a folder of their own, which leaves the user's
 * sample as it was. `pack` is a lasting copy of the sample's clips.
 */
export async function addSample(session: Session, { pack }: { pack?: string }): Promise<Profile> {
  const folder = await mkdtemp(join(tmpdir(), 'garment-sample-'))
  try {
    await writeSampleWorkspace(folder)
    const garments = Object.entries(SAMPLE_ITEMS).map(([name, details]) => ({
      configPath: join(folder, 'configs', `${name}.json`),
      details,
    }))
    for (const { configPath } of garments) {
      const { problem } = await runGarment(
        { configPath },
        { emit: () => {}, signal: session.signal ?? new AbortController().signal },
      )
      if (problem) throw new InputError(problem)
    }
    const { profile_id, character } = await characterWith(
      session,
      join(folder, 'bodies', 'mannequin.glb'),
      pack ? [pack] : [],
    )
    for (const { configPath, details } of garments) await addExports(session, { configPath }, details)
    session.store.mark('sample')
    const lacksPack = pack && character?.anim_packs.length === 0
    return await updateProfile(session, { profile: profile_id, packs: lacksPack ? [pack] : undefined })
  } finally {
    await removePath(folder)
  }
}

/** From the pipeline to the wardrobe: an exported garment, and the sample. */
import { mkdtemp, readFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, extname, join } from 'node:path'
import { removePath } from '../../engine/io/files/atomic'
import { hashBytes } from '../../engine/io/files/hash'
import { runGarment } from '../../engine/pipeline/runner/run'
import { standingOf } from '../../engine/pipeline/status/standing'
import { exportFileNames } from '../../engine/project/config/file-names'
import { writeSampleWorkspace } from '../../engine/services/sample/write-sample'
import { asList } from '../../shared/config/fields'
import { InputError } from '../../shared/errors'
import type { GarmentRef } from '../../shared/status'
import type { Profile, WardrobeItem } from '../../shared/wardrobe/records'
import type { ItemDetails } from '../../shared/wardrobe/requests'
import { importBody } from '../character/models'
import { addItem, guessCategory, updateItem } from '../items'
import { createCharacterProfile, switchProfile, updateProfile } from '../profiles'
import type { Session } from '../session'
import { sameName } from '../store/store'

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
 * The profile is created if there is none. A newer export takes the place of the item that the last one made.
 */
export async function addGarment(
  session: Session,
  request: GarmentRef & { details?: ItemDetails },
): Promise<WardrobeItem[]> {
  const { details, ...ref } = request
  const { light, shipped } = await standingOf(ref)
  const { config } = light
  if (shipped.whyNotCurrent) {
    const message = `${config.name} has no export that is up to date. ${shipped.whyNotCurrent}`
    throw new InputError({ message, fix: 'Run it first.' })
  }
  const files = Object.entries(exportFileNames(config)).flatMap(([slot, name]) =>
    shipped.files.filter((file) => file.name === name).map(({ path }) => ({ slot, path })),
  )
  const { profile_id: profile } = await characterWith(session, config.body, asList(config.skin.anim_pack))
  const added: WardrobeItem[] = []
  for (const { slot, path } of files) {
    const parts = Object.keys(config.parts).filter((part) => config.parts[part].slot === slot)
    const name = files.length > 1 ? `${config.name} (${slot})` : config.name
    const source_store = `${config.name}/${slot}`
    const category = files.length > 1 ? guessCategory(...parts, slot) : guessCategory(config.name, ...parts, slot)
    const [earlier] = session.store
      .all('wardrobe_items', session.store.profile(profile), ['source_store', source_store])
      .filter((item) => item.status !== 'removed')
    if (earlier?.garment_ref === hashBytes(await readFile(path))) {
      added.push(updateItem(session, { profile, itemId: earlier.item_id, status: 'approved' }))
      continue
    }
    added.push(
      await addItem(session, {
        profile,
        path,
        approve: true,
        name,
        category,
        source_store,
        ...(earlier && detailsOf(earlier)),
        ...details,
      }),
    )
    if (earlier) updateItem(session, { profile, itemId: earlier.item_id, status: 'removed' })
  }
  return added
}

function detailsOf({
  name,
  category,
  subcategory,
  brand,
  material,
  fit,
  season,
  occasion,
  notes,
}: WardrobeItem): ItemDetails {
  return { name, category, subcategory, brand, material, fit, season, occasion, notes } as ItemDetails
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
    for (const garment of garments) await addGarment(session, garment)
    session.store.mark('sample')
    const lacksPack = pack && character?.anim_packs.length === 0
    return await updateProfile(session, { profile: profile_id, packs: lacksPack ? [pack] : undefined })
  } finally {
    await removePath(folder)
  }
}

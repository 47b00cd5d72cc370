/** Writing allowed pictures to files whose names say what they show. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type * as z from 'zod'
import { loadSharp } from '../engine/core/image/load-sharp'
import { writeAtomic } from '../engine/io/files/atomic'
import { InputError } from '../shared/errors'
import { allowedRevisions, lookTitle } from '../shared/wardrobe/looks'
import { type Profile, VIEWS } from '../shared/wardrobe/records'
import { type collageRequest, type exportRequest, VIEW_LABELS } from '../shared/wardrobe/requests'
import { findLook, readLook, wornIn } from './looks'
import { shownImage } from './pictures'
import type { Session } from './session'

/** In code points. Names stay well within Windows' 260 characters for a path, and 255 bytes for a name elsewhere. */
const MOST_NAME_LENGTH = { profile: 16, look: 40 }
const COLLAGE_GAP = 16

/** Writes `<profile>_<look>_<view>.png` for each view. A view with several revisions adds `_r<number>`. */
export async function exportLook(
  session: Session,
  request: z.infer<typeof exportRequest> & { folder: string },
): Promise<string[]> {
  const profile = session.store.profile(request.profile)
  const itemNames = itemNamesOf(session, profile)
  const paths: string[] = []
  for (const { outfit, attempts } of readLook(session, request).views) {
    const revisions = allowedRevisions(attempts)
    for (const [index, revision] of revisions.entries()) {
      if (request.revisions !== 'all' && revision.revision_id !== outfit.current_revision_id) continue
      const title = lookTitle([{ ...outfit, wardrobe_item_ids: wornIn(session.store, revision) }], itemNames)
      const ending = [outfit.generation_view.replace('_', '-'), ...(revisions.length > 1 ? [`r${index + 1}`] : [])]
      const png = await pictureOf(session, profile, revision.revision_id)
      paths.push(await writeBeside(request.folder, stemOf(profile, title, ending), png))
    }
  }
  return paths
}

/** Sets allowed pictures side by side in one file. No editor is called, and the collage is never stored. */
export async function exportCollage(
  session: Session,
  request: z.infer<typeof collageRequest> & { folder: string },
): Promise<string> {
  const profile = session.store.profile(request.profile)
  const itemNames = itemNamesOf(session, profile)
  const looks = request.ids.map((id) => findLook(session.store, profile, id))
  const titles = looks.map((views) => lookTitle(views, itemNames))
  const shown = looks.map((views) => views.filter((outfit) => outfit.current_revision_id))
  const common = VIEWS.filter((view) => shown.every((views) => views.some((one) => one.generation_view === view)))
  const views = request.view
    ? common.filter((view) => view === request.view)
    : common.slice(0, looks.length > 1 ? 1 : undefined)
  if (views.length === 0) {
    const view = request.view ? `${VIEW_LABELS[request.view].toLowerCase()} view` : 'view'
    throw new InputError({
      message:
        looks.length > 1 ? `These looks have no verified ${view} in common.` : `${titles[0]} has no verified ${view}.`,
    })
  }
  const outfits = shown.flat().filter((outfit) => views.includes(outfit.generation_view))
  const pictures = await Promise.all(outfits.map((one) => pictureOf(session, profile, one.current_revision_id)))
  const ending = looks.length > 1 ? [views[0].replace('_', '-'), 'collage'] : ['collage']
  return writeBeside(request.folder, stemOf(profile, titles.join(' vs '), ending), await sideBySide(pictures))
}

function itemNamesOf({ store }: Session, profile: Profile): Record<string, string> {
  return Object.fromEntries(store.all('wardrobe_items', profile).map((item) => [item.item_id, item.name]))
}

function pictureOf(session: Session, { profile_id: profile }: Profile, id: string): Promise<Uint8Array> {
  return shownImage(session, { profile, kind: 'revision', id })
}

/** Keeps letters and digits of any script, and "+", so the name is safe on every system. */
function stemOf({ display_name }: Profile, title: string, ending: string[]): string {
  const safe = (text: string, most: number): string =>
    [...text.replace(/\s*\+\s*/g, '+').replace(/[^\p{L}\p{M}\p{N}+]+/gu, '-')]
      .slice(0, most)
      .join('')
      .replace(/^[-+]+|[-+]+$/g, '')
  return [safe(display_name, MOST_NAME_LENGTH.profile), safe(title, MOST_NAME_LENGTH.look), ...ending]
    .filter(Boolean)
    .join('_')
}

/** Replaces no file: a name that another picture has gets a number. */
export async function writeBeside(folder: string, stem: string, png: Uint8Array): Promise<string> {
  for (let copy = 1; ; copy++) {
    const path = join(folder, `${stem}${copy > 1 ? `_${copy}` : ''}.png`)
    if (!existsSync(path)) await writeAtomic(path, png)
    else if (!readFileSync(path).equals(png)) continue
    return path
  }
}

/** Taller pictures are scaled down to the height of the shortest. */
async function sideBySide(pictures: Uint8Array[]): Promise<Uint8Array> {
  const sharp = await loadSharp()
  const height = Math.min(...(await Promise.all(pictures.map(async (png) => (await sharp(png).metadata()).height))))
  const panels = await Promise.all(
    pictures.map((png) => sharp(png).resize({ height }).ensureAlpha().raw().toBuffer({ resolveWithObject: true })),
  )
  let width = -COLLAGE_GAP
  const layers = panels.map(({ data, info }) => {
    const left = width + COLLAGE_GAP
    width = left + info.width
    return { input: data, raw: { width: info.width, height, channels: 4 as const }, left, top: 0 }
  })
  const sheet = sharp({ create: { width, height, channels: 3, background: 'white' } })
  return (await sheet.composite(layers).png().toUint8Array()).data
}

/** Reading, ranking and exporting what has been tried on. */
import { join } from 'node:path'
import { writeAtomic } from '../engine/io/files/atomic'
import { InputError } from '../shared/errors'
import type { Outfit, Profile, RenderManifest } from '../shared/wardrobe/records'
import type { Attempt, Look } from '../shared/wardrobe/requests'
import { shownImage } from './pictures'
import type { Session } from './session'
import type { Store } from './store/store'

/** The outfits of a look; for an outfit's own id, that one alone; with no id, the latest look's. */
export function findLook(store: Store, profile: Profile, id?: string): Outfit[] {
  const all = store.all('outfits', profile)
  const wanted = id ?? all.at(-1)?.look_id
  const outfits = all.filter((outfit) => outfit.look_id === wanted || outfit.outfit_id === wanted)
  if (outfits.length > 0) return outfits
  throw new InputError({ message: `${profile.display_name} has no ${id ? `look ${id}` : 'looks yet'}.` })
}

export function readLook({ store }: Session, request: { profile?: string; id?: string }): Look {
  const outfits = findLook(store, store.profile(request.profile), request.id)
  return {
    look_id: outfits[0].look_id,
    views: outfits.map((outfit) => ({ outfit, attempts: attemptsOf(store, outfit) })),
  }
}

function attemptsOf(store: Store, outfit: Outfit): Attempt[] {
  const manifestOf = (id: string): RenderManifest => store.find('render_manifests', outfit, id) as RenderManifest
  const attempts = store.all('outfit_revisions', outfit, ['outfit_id', outfit.outfit_id]).map(
    (revision): Attempt => ({
      manifest: manifestOf(revision.render_manifest_id),
      revision,
      verification_run: store.find('verification_runs', outfit, revision.verification_run_ids[0]),
    }),
  )
  const isAnswered = attempts.some(({ manifest }) => manifest.manifest_id === outfit.render_manifest_id)
  return isAnswered ? attempts : [...attempts, { manifest: manifestOf(outfit.render_manifest_id) }]
}

/** One outfit for each accepted look, the highest score first. */
export function rankLooks({ store }: Session, request: { profile?: string }): Outfit[] {
  const scored = store.all('outfits', store.profile(request.profile)).filter((outfit) => outfit.score !== null)
  const byLook = new Map(scored.reverse().map((outfit) => [outfit.look_id, outfit]))
  return [...byLook.values()].sort((a, b) => (b.score ?? 0) - (a.score ?? 0))
}

/** Writes each accepted view as `<view>-<revision>.png`, a name that no other picture has. */
export async function exportLook(
  session: Session,
  request: { profile?: string; id?: string; folder: string },
): Promise<string[]> {
  const profile = session.store.profile(request.profile)
  const paths: string[] = []
  for (const { generation_view, current_revision_id: id } of findLook(session.store, profile, request.id)) {
    if (!id) continue
    const path = join(request.folder, `${generation_view}-${id}.png`)
    await writeAtomic(path, await shownImage(session, { profile: profile.profile_id, kind: 'revision', id }))
    paths.push(path)
  }
  return paths
}

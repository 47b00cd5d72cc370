/** A first config for a mesh, worked out from its census and the body. */

import { basename, dirname, parse, resolve } from 'node:path'
import type { Census, CensusIsland } from '../../../shared/census'
import { characterSummary } from '../../../shared/character-text'
import { WHOLE_LIBRARY } from '../../../shared/clip-coverage'
import { likenessSchema } from '../../../shared/config/expect'
import { expectIslands } from '../../../shared/config/expect-islands'
import { fileNameFault, titleOf } from '../../../shared/config/file-name'
import { counted } from '../../../shared/counted'
import { InputError } from '../../../shared/errors'
import type { Body, SourceMesh } from '../../../shared/model'
import { loadBody } from '../../adapters/sources/body-cache'
import { readSource } from '../../adapters/sources/read-source'
import { takeCensus } from '../../cloth/census/take-census'
import { type Alignment, alignBlock, alignText } from '../../cloth/prepare/align'
import { guessLayers } from '../../cloth/prepare/guess-layers'
import { type GuessedPart, guessParts, placedPart, type Slot } from '../../cloth/prepare/guess-parts'
import { islandsOfParts } from '../../cloth/prepare/part-map'
import { describeUnits } from '../../cloth/prepare/place'
import {
  BARELY_NEAR,
  bestCorrection,
  fittingSeats,
  isMadeFor,
  type Seat,
  seatIfBackToFront,
} from '../../cloth/prepare/seat'
import { wornCloth } from '../../cloth/prepare/worn-cloth'
import { portablePath } from '../../io/files/portable-path'
import { isStrangeHost, setReadable } from '../../io/trust/reach'
import { choosePacks } from './choose-packs'
import { freeKindOf, swingsByDefault } from './propose-swing'

export interface ProposalRequest {
  meshPath: string
  bodyPath: string
  workspace: string
  /** Default: the packs in the workspace's `anim/` that suit the body. */
  packs?: string[]
  /** Default: the mesh's file name. */
  name?: string
  /** The body that the garment was made for. Default: one beside `bodyPath` that it fits, if it needs a refit. */
  fromBody?: string
  /** False leaves the garment's shape alone even if it does not fit. */
  mayRefit?: boolean
}

export interface Proposal {
  name: string
  config: Record<string, unknown>
  /** `config` with comments, ready to save. */
  text: string
  census: Census
  source: SourceMesh
  alignment: Alignment
  /** Present if the config has `refit`. */
  refit?: { fromBody?: string }
  /** What was decided, a line for each thing. */
  summary: string[]
  /** What the user should check. */
  notes: string[]
}

const MIN_IOU = 0.97
/** A part with this many times its budget loses enough detail to be worth a bake. */
const BAKE_FACTOR = 3
/** An outfit that replaces the skin meets the body at its collar, so it may sink this far there. */
const SEAM_DEPTH_MM = 4
const LINE_LENGTH = 100
const SLOT_PARTS: Record<Slot, string> = { Head: 'Hat', Body: 'Top', Legs: 'Bottom', Feet: 'Shoes' }
const COMMENTS: Record<string, string> = {
  source: 'Paths are relative to the workspace, the folder that holds configs/.',
  parts: 'A part takes the "islands" or "groups" that it lists, or else all that is left.',
  export: 'Each slot becomes <gender>_<set>_<slot>.glb.',
  skin: 'Corrective shapes keep the body covered in every clip. The Godot add-on plays them.',
  bake: 'The source is much denser than its budget, so its folds and stitches are baked into textures.',
  'expect.islands': 'G2 notices an export whose islands have changed. Heights are in source units.',
  'expect.penetration': 'G3 and G5: no skin may show through the cloth, at rest or in motion.',
  'expect.budget': 'Each part is reduced to "tris" triangles, and must keep this much of its outline.',
  'expect.likeness': 'The garment must still look like its source: not bent, with no piece lost or floating.',
  qc: 'Deep QC checks every frame of every clip. A pinned key keeps its value in both QC modes.',
}

export async function proposeConfig(request: ProposalRequest): Promise<Proposal> {
  const [meshPath, bodyPath, workspace] = [request.meshPath, request.bodyPath, request.workspace].map((path) =>
    resolve(path),
  )
  // The user chose these files, so the config may name the computers that they are on.
  for (const path of [meshPath, bodyPath]) if (isStrangeHost(workspace, path)) await setReadable(dirname(path), true)
  const readerNotes: string[] = []
  const source = await readSource(meshPath, { dependOn: () => {}, note: (message) => readerNotes.push(message) })
  const { body } = await loadBody(bodyPath)
  const census = takeCensus(source, basename(meshPath), readerNotes)
  const { cloth, points } = wornCloth(source)
  const seats = fittingSeats(points, body.mesh, body.character?.facing_deg)
  const fromBody = request.fromBody && resolve(request.fromBody)
  const proposed =
    fromBody || (request.mayRefit !== false && !(seats[0] && isMadeFor(seats[0])))
      ? await (await import('./propose-refit')).proposeRefit({
          cloth,
          points,
          meshPath,
          body,
          bodyPath,
          fromBody,
        })
      : undefined
  const refit = proposed?.staysAsItIs ? undefined : proposed
  const replacesSkin = Boolean(proposed?.replacesSkin)
  const { alignment, doubt } = proposed ?? guessAlignment(meshPath, points, seats, body)
  const {
    packs,
    isPinned,
    aliases,
    notes: packNotes,
  } = await choosePacks(
    workspace,
    body,
    request.packs?.map((path) => resolve(path)),
    bodyPath,
  )

  const name = request.name ?? nameFor(meshPath)
  const wearer = proposed?.wearer ?? body
  const guessed = guessParts(source, census.islands, wearer, alignment, refit?.isFinished)
  // An outfit that is worn in place of the body is finished, and keeps every triangle.
  const guesses = guessed.map((part) => (replacesSkin ? { ...part, tris: trianglesOf(part) } : part))
  const placed = guesses.map((part) => placedPart(source, part, alignment))
  const layers = replacesSkin ? [] : guessLayers(placed, wearer.mesh)
  const layerOf = (part: GuessedPart): number => layers[guesses.indexOf(part)] ?? 0
  const partName = ({ slot }: GuessedPart): string => (guesses.length > 1 ? SLOT_PARTS[slot] : titleOf(name))
  const byPart = (value: (part: GuessedPart) => object): object =>
    Object.fromEntries(guesses.map((part) => [partName(part), value(part)]))
  // Until a refit from an unknown avatar has run, it is not known how the cloth hangs on this body.
  const isPlaced = !refit || Boolean(refit.fromBody)
  const freeKinds = new Map(guesses.map((part, i) => [part, replacesSkin ? undefined : freeKindOf(placed[i], wearer)]))
  const swings = (part: GuessedPart): boolean => isPlaced && swingsByDefault(freeKinds.get(part))
  const couldSwing = guesses.filter((part) => freeKinds.get(part) && !swings(part)).map(partName)
  const swingOffer = couldSwing.map(
    (part) => `${part} hangs free. To let it swing in the game, give the part "swing": true.`,
  )
  const relative = (path: string): string => portablePath(workspace, path)
  const gender = genderOf(bodyPath)
  const reshaping =
    refit && !replacesSkin ? (await import('../../cloth/refit/any-build')).reshapingFor(body, wearer) : 1
  const max_bend = Number((likenessSchema.parse({}).max_bend * reshaping).toFixed(1))
  const config = {
    name,
    engine: 'builtin',
    source: relative(meshPath),
    body: relative(bodyPath),
    align: alignBlock(alignment),
    ...(refit && { refit: refit.fromBody ? { from_body: relative(refit.fromBody) } : {} }),
    parts: byPart((part) => ({
      ...(guesses.length > 1 && selectorOf(part.islands, census)),
      slot: part.slot,
      ...(layerOf(part) > 0 && { layer: layerOf(part) }),
      ...(swings(part) && { swing: true }),
      ...(replacesSkin && { replaces_skin: true }),
    })),
    ...(guesses.some(isMuchDenser) && { bake: true }),
    export: { set: titleOf(name), gender: gender ?? 'Female', out_dir: `out/${name}` },
    skin: { correctives: !replacesSkin },
    expect: {
      islands: expectIslands(census),
      penetration: {
        max_verts: 0,
        depth_mm: replacesSkin ? SEAM_DEPTH_MM : 1,
        count: 'visible',
        ...(isPinned && { anim_pack: packs.map(relative) }),
        ...(aliases && { clip_aliases: aliases }),
      },
      budget: byPart(({ tris }) => ({ tris, min_iou: MIN_IOU })),
      likeness: reshaping > 1 ? { max_bend } : {},
    },
    qc: { ...(isPinned && { pin: ['anim_pack'] }), deep: WHOLE_LIBRARY },
  }
  const units = isPlaced ? describeUnits(alignment) : undefined
  const comments = {
    ...COMMENTS,
    ...(reshaping > 1 && {
      'expect.likeness': `${COMMENTS['expect.likeness']} This body's build alone bends it ${reshaping.toFixed(1)} times, which "max_bend" allows for.`,
    }),
    parts: [COMMENTS.parts, ...swingOffer].join(' '),
    align:
      doubt ?? (units ? `The source is in ${units}.` : 'Where the refit starts from. It refines the size and height.'),
    refit: `The garment was ${refit?.description}.${units ? '' : ' "size" and "lift_mm" adjust the fit.'}`,
  }
  const notes = [
    ...(doubt ? [doubt] : []),
    ...readerNotes,
    ...census.findings.map((finding) => finding.message),
    ...packNotes,
    ...(gender ? [] : ['The body\'s file name gives no gender, so "export.gender" is Female.']),
  ]
  const summary = [
    ...(body.character ? characterSummary(body.character) : []),
    `${counted(census.tris, 'triangle')} in ${counted(census.islands.length, 'island')}${units ? `, in ${units}` : ''}`,
    ...(refit ? [`To be refitted: it was ${refit.description}`] : []),
    ...(replacesSkin ? ['It has hands of its own, so it keeps its shape and the body under it is hidden'] : []),
    ...guesses.map(
      (part) =>
        `${partName(part)}: slot ${part.slot}${layerOf(part) > 0 ? `, layer ${layerOf(part)}` : ''}, at most ${counted(part.tris, 'triangle')}${swings(part) ? ', swinging' : ''}`,
    ),
    ...swingOffer,
    ...packs.map((pack) => `Clips from ${relative(pack)}`),
  ]
  return {
    name,
    config,
    text: `${commentedJson(config, comments)}\n`,
    census,
    source,
    alignment,
    refit: refit && { fromBody: refit.fromBody },
    summary,
    notes,
  }
}

const trianglesOf = ({ islands }: GuessedPart): number => islands.reduce((sum, island) => sum + island.tris, 0)
const isMuchDenser = (part: GuessedPart): boolean => trianglesOf(part) >= part.tris * BAKE_FACTOR

/** Throws if no alignment puts the garment on the body, since a run would refuse the config. */
function guessAlignment(
  meshPath: string,
  points: Float32Array,
  [seat, ...rivals]: Seat[],
  body: Body,
): { alignment: Alignment; doubt?: string } {
  if (!seat) {
    const alignment = bestCorrection(points, body.mesh)?.alignment
    if (!alignment) {
      const message = 'The garment does not sit on this body in any unit or at any height.'
      throw new InputError({ file: meshPath, message, fix: 'Export it as draped on this body.' })
    }
    const doubt = `The garment was not on the body, so its units (${describeUnits(alignment)}) and its height are guesses: check "align".`
    return { alignment, doubt }
  }
  const turned = seatIfBackToFront(points, seat, body.mesh)
  if (turned)
    return { alignment: turned.alignment, doubt: 'The garment looked back to front, so "align" turns it round.' }
  if (rivals.length === 0 && seat.near < BARELY_NEAR && !seat.hangs) {
    const doubt = `The garment barely touches the body in ${describeUnits(seat.alignment)}, its best fit: check "align".`
    return { alignment: seat.alignment, doubt }
  }
  if (rivals.length === 0 && !isMadeFor(seat)) {
    const doubt = `The body passes through ${Math.round(seat.inside * 100)}% of the garment, which will be pushed out and not refitted: check its shape.`
    return { alignment: seat.alignment, doubt }
  }
  if (rivals.length === 0) return { alignment: seat.alignment }
  const others = rivals.map(({ alignment }) => alignText(alignment)).join(' or ')
  return {
    alignment: seat.alignment,
    doubt: `The garment fits best in ${describeUnits(seat.alignment)}, but it also sits with ${others}.`,
  }
}

/**
 * Chooses how a part names its islands. Names outlast a new export and island numbers may not, so names are used when
 * they pick the same islands.
 */
function selectorOf(members: CensusIsland[], { islands }: Census): { groups: string[] } | { islands: number[] } {
  const numbers = members.map((island) => island.index)
  for (const kind of ['materials', 'groups'] as const) {
    const groups = [...new Set(members.flatMap((island) => island[kind]))]
    if (islandsOfParts({ part: { type: 'cloth', groups } }, islands).part.join() === numbers.join()) return { groups }
  }
  return { islands: numbers }
}

function nameFor(meshPath: string): string {
  const name = parse(meshPath).name.replace(/^\.+/, '').trim()
  return fileNameFault(name) ? 'garment' : name
}

export function genderOf(bodyPath: string): 'Female' | 'Male' | undefined {
  const words = parse(bodyPath)
    .name.replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
  if (words.some((word) => ['female', 'woman', 'girl', 'f'].includes(word))) return 'Female'
  return words.some((word) => ['male', 'man', 'boy', 'm'].includes(word)) ? 'Male' : undefined
}

/** JSON with short blocks on one line, and a comment above each key whose path `comments` has. */
function commentedJson(value: unknown, comments: Record<string, string>, path: string[] = []): string {
  if (Array.isArray(value)) return `[${value.map((item) => JSON.stringify(item)).join(', ')}]`
  if (typeof value !== 'object' || value === null) return JSON.stringify(value)
  const members = Object.entries(value).map(([key, item]) => ({
    comment: path.length < 2 ? comments[[...path, key].join('.')] : undefined,
    text: `${JSON.stringify(key)}: ${commentedJson(item, comments, [...path, key])}`,
  }))
  if (members.length === 0) return '{}'
  const inline = `{ ${members.map(({ text }) => text).join(', ')} }`
  const isFlat = !inline.includes('{', 1) && !members.some(({ comment }) => comment)
  if (isFlat && inline.length < LINE_LENGTH) return inline
  const indent = '  '.repeat(path.length)
  const lines = members.map(({ comment, text }) => `${comment ? `${indent}  // ${comment}\n` : ''}${indent}  ${text}`)
  return `{\n${lines.join(',\n')}\n${indent}}`
}

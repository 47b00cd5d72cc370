import type { PartConfig } from '../../../shared/config/parts'
import { counted } from '../../../shared/counted'
import { InputError } from '../../../shared/errors'
import type { Body, Cloth, Garment, Material, Part, SourceMesh, Texture } from '../../../shared/model'
import { faceIslands, forEachRun, listIslands } from '../../cloth/census/islands'
import { surfaceOf } from '../../cloth/census/surface'
import { islandsOf } from '../../cloth/census/take-census'
import { type Alignment, alignPositions } from '../../cloth/prepare/align'
import { cutBodyShell } from '../../cloth/prepare/body-shell'
import { cutCloth, disownFaults, materialsWithoutCopies } from '../../cloth/prepare/cloth-part'
import { facesOfParts } from '../../cloth/prepare/part-map'
import { SEAT_POINTS } from '../../cloth/prepare/seat'
import { withWeightsOnRig } from '../../cloth/prepare/source-weights'
import { disownStrays, STRAY_METRES } from '../../cloth/prepare/strays'
import { sampleByArea } from '../../core/geometry/area-sample'
import { withTurnedTargets } from '../../core/geometry/authored'
import { facesWithoutCaps } from '../../core/geometry/caps'
import { gather, selectFaces } from '../../core/geometry/cloth'
import { joinMeshes } from '../../core/geometry/join'
import { REPLACES_SKIN } from '../../core/geometry/replaced-skin'
import { doubleSided, withOwnBaseColor } from '../../core/geometry/textures'
import { requireReadable } from '../../io/trust/reach'
import type { Checkpoints, Stage, StepContext } from '../../project/work/step-context'
import { settleAlignment, triedRefit } from '../steps/settle-alignment'

/** With more of the cloth's area than this in no part, a sign-off needs a waiver. */
const MOST_LEFT_OUT = 0.1

/** Turns the source into the config's parts: cleaned, welded and on the body, in metres. */
export const run: Stage<Checkpoints['prepare']> = async (context) => {
  const { config } = context
  if (Object.keys(config.parts).length === 0) {
    const fix = 'Add one, such as "Skirt": { "slot": "Legs" }.'
    throw new InputError({ file: context.configPath, place: 'parts', message: 'The config has no parts.', fix })
  }
  const source = await context.checkpoint('census')
  const body = await context.body()
  const { cloths, unbent, boneNames } = await prepareCloths(context, source, body)
  const bones = source.bones?.map((bone) => boneNames?.get(bone) ?? bone)
  const materials = materialsWithoutCopies(source)
  const garment: Garment = { parts: [], materials: [] }
  for (const [name, part] of Object.entries(config.parts)) {
    const closed = cloths.get(name)
    const opened = closed && !part.replaces_skin ? withoutCaps(context, name, closed, body) : undefined
    if (opened && unbent) unbent[name] = gather(unbent[name], 3, opened.vertices)
    const cloth = opened?.cloth ?? closed
    const shape = cloth
      ? { mesh: withUsableWeights(context, name, cloth, body, bones) }
      : prepareShell(context, name, part, body)
    requireReadable(context.configPath, part.texture)
    const texture = part.texture
      ? await (await import('../../io/image/read-image')).readTexture(part.texture)
      : undefined
    if (texture && shape.mesh.uvs.every((value, i, uvs) => value === uvs[i % 2])) {
      context.log(
        'warn',
        `${name} has no UVs, so its texture will show as one colour. Export the garment with UVs.`,
        'textures',
      )
    }
    const mesh = adoptMaterials(
      garment,
      shape.mesh,
      opened ? materials.map(doubleSided) : cloth ? materials : body.materials,
      texture,
    )
    const marked = cloth && part.replaces_skin && { extras: { [REPLACES_SKIN]: true } }
    garment.parts.push({ ...shape, ...marked, name, slot: part.slot, kind: part.type, layer: part.layer, mesh })
    const vertices = counted(mesh.positions.length / 3, 'vertex', 'vertices')
    context.log('info', `${name}: ${counted(mesh.indices.length / 3, 'triangle')}, ${vertices}.`)
  }
  return unbent ? { ...garment, unbent } : garment
}

interface Placed extends Pick<Checkpoints['prepare'], 'unbent'> {
  cloths: Map<string, Cloth>
  boneNames?: Map<string, string>
}

async function prepareCloths(context: StepContext, source: SourceMesh, body: Body): Promise<Placed> {
  const { names, owners } = facesOfParts(context.config.parts, source, islandsOf(source), context.configPath)
  warnOfUnowned(context, source, owners)
  if (names.length === 0) return { cloths: new Map() }
  disownFaults(source, owners)
  const first = await placeParts(context, source, names, owners, body)
  const parts = names.map((name) => context.config.parts[name])
  const { dropped, kept } = disownStrays(source, owners, first.alignment, body.mesh, parts)
  const far = `Over ${STRAY_METRES} m from the body`
  if (kept.length > 0) context.log('warn', `${far}, and exported since a part asks for it: ${listIslands(kept)}.`)
  if (dropped.length === 0) return first
  const leftOut = `${far}, and left out: ${listIslands(dropped)}. To keep it, list it in a part's "islands".`
  context.log('warn', leftOut, unownedShare(source, owners) > MOST_LEFT_OUT ? 'left_out' : undefined)
  return placeParts(context, source, names, owners, body)
}

async function placeParts(
  context: StepContext,
  source: SourceMesh,
  names: string[],
  owners: Int32Array,
  body: Body,
): Promise<Placed & { alignment: Alignment }> {
  const cloths = names.map((name, owner) => {
    const cloth = cutCloth(source, owners, owner)
    if (cloth.indices.length > 0) return cloth
    throw new InputError({
      file: context.configPath,
      place: `parts.${name}`,
      message: 'The part is empty: none of its faces has any area.',
      fix: 'Give it other islands or groups, or export the garment again.',
    })
  })
  const { refit } = context.config
  const placed = refit
    ? await (await import('../steps/refit-parts')).refitParts(context, refit, cloths, names, source.materials, body)
    : await placeCloths(context, source, owners, cloths, body)
  const unbent =
    refit &&
    Object.fromEntries(
      cloths.map(({ positions }, owner) => [names[owner], alignPositions(positions, placed.alignment)]),
    )
  return {
    ...placed,
    unbent,
    cloths: new Map(withTurnedTargets(placed.cloths).map((cloth, owner) => [names[owner], cloth])),
  }
}

async function placeCloths(
  context: StepContext,
  source: SourceMesh,
  owners: Int32Array,
  cloths: Cloth[],
  body: Body,
): Promise<{ cloths: Cloth[]; alignment: Alignment }> {
  const surface = surfaceOf(source)
  const areas = surface.areas.slice()
  for (let face = owners.indexOf(-1); face >= 0; face = owners.indexOf(-1, face + 1)) areas[face] = 0
  const refitAdvice = (): Promise<string | undefined> => triedRefit(joinMeshes(cloths).mesh, body, context.config.align)
  const { points } = sampleByArea(surface, areas, SEAT_POINTS)
  const alignment = await settleAlignment(context, points, body.mesh, refitAdvice)
  return {
    cloths: cloths.map((cloth) => ({ ...cloth, positions: alignPositions(cloth.positions, alignment) })),
    alignment,
  }
}

/** The cloth without faces that close it across a limb, which every later stage would try to push out of the body. */
function withoutCaps(
  { log }: StepContext,
  name: string,
  cloth: Cloth,
  body: Body,
): ReturnType<typeof selectFaces> | undefined {
  const faces = facesWithoutCaps(cloth, body)
  if (!faces) return undefined
  const dropped = counted(cloth.faceMaterials.length - faces.length, 'triangle')
  log('warn', `${name}: dropped ${dropped} that closed an opening inside the body. The part is now double-sided.`)
  return selectFaces(cloth, faces)
}

function warnOfUnowned(context: StepContext, source: SourceMesh, owners: Int32Array): void {
  if (!owners.includes(-1)) return
  const { ofFace } = faceIslands(source)
  const islands = new Set<number>()
  let faces = 0
  forEachRun(source, (start, end) => {
    if (owners[start] >= 0) return
    islands.add(ofFace[start])
    faces += end - start
  })
  const share = unownedShare(source, owners)
  const amount = `${counted(faces, 'triangle')} of ${listIslands([...islands])}`
  if (share <= MOST_LEFT_OUT) context.log('warn', `Left out, since no part takes them: ${amount}.`)
  else
    context.log(
      'warn',
      `Left out, since no part takes them: ${amount}, ${Math.round(share * 100)}% of the cloth.`,
      'left_out',
    )
}

/** The share of the source's cloth, by area, that lies in no part. The avatar is not cloth. */
function unownedShare(source: SourceMesh, owners: Int32Array): number {
  const [islands, { ofFace }, { areas, faults }] = [islandsOf(source), faceIslands(source), surfaceOf(source)]
  let [all, unowned] = [0, 0]
  for (let face = 0; face < owners.length; face++) {
    if (faults[face] || islands[ofFace[face]].avatar) continue
    all += areas[face]
    if (owners[face] < 0) unowned += areas[face]
  }
  return all && unowned / all
}

/** The cloth keeps its source's weights only if they fit the body's skeleton. */
function withUsableWeights(context: StepContext, name: string, cloth: Cloth, body: Body, bones: string[] = []): Cloth {
  const { cloth: onRig, fault } = withWeightsOnRig(cloth, bones, body.rig)
  if (!fault) return onRig
  const { weights } = context.config.parts[name]
  if (weights === 'auto')
    context.log('warn', `${name} is skinned afresh, without its source's weights: ${fault}.`, 'not_kept')
  if (weights !== 'source') return onRig
  throw new InputError({
    file: context.configPath,
    place: `parts.${name}.weights`,
    message: `The source's weights cannot be used: ${fault}.`,
    fix: 'Skin it to this body\'s skeleton and export it with its armature, or set "weights" to "auto".',
  })
}

function prepareShell(
  context: StepContext,
  name: string,
  part: PartConfig,
  body: Body,
): Pick<Part, 'mesh' | 'skin' | 'binding'> {
  const shell = part.band_z && cutBodyShell(body, part.band_z)
  if (shell) return shell
  throw new InputError({
    file: context.configPath,
    place: `parts.${name}.band_z`,
    message: part.band_z ? 'No part of the body lies between these heights.' : 'A bodyshell needs a band.',
    fix: 'Give the heights to cut between in metres, such as [0.95, 1.2].',
  })
}

/** Adds the materials that a mesh uses to the garment's, and points the mesh at them. */
function adoptMaterials(garment: Garment, mesh: Cloth, materials: Material[], texture?: Texture): Cloth {
  const numbers = new Int32Array(materials.length).fill(-1)
  const adopt = (old: number): number => {
    const material = texture ? retextured(materials[old], texture) : materials[old]
    const known = garment.materials.indexOf(material)
    numbers[old] = known < 0 ? garment.materials.push(material) - 1 : known
    return numbers[old]
  }
  const faceMaterials = mesh.faceMaterials.slice()
  for (let face = 0; face < faceMaterials.length; face++) {
    const number = numbers[faceMaterials[face]]
    faceMaterials[face] = number < 0 ? adopt(faceMaterials[face]) : number
  }
  return { ...mesh, faceMaterials }
}

/**
 * Replaces a material's base colour image and keeps its placement. Variants are dropped, since one would bring the old
 * image back.
 */
function retextured({ variants, ...material }: Material, image: Texture): Material {
  const baseColorTexture = { ...material.baseColorTexture, ...image }
  return { ...withOwnBaseColor(material), baseColor: [1, 1, 1, material.baseColor[3]], baseColorTexture }
}

/** Turns the engine's welded meshes into what the 3D view draws: a vertex for each wedge. */
import type { ViewMesh, ViewModel, ViewSwing } from '../../../shared/api/viewport'
import type { Body, Garment, Material, Part, Rig, SourceMesh, Texture } from '../../../shared/model'
import { faceIslands } from '../../cloth/census/islands'
import { gather, wedgeVertices } from '../../core/geometry/cloth'
import { boundsOf } from '../../core/geometry/mesh'
import { withNormals } from '../../core/geometry/normals'
import { mappedUvs } from '../../core/geometry/textures'
import { wholeBody } from '../../core/geometry/whole-body'
import { facesByMaterial } from '../../io/gltf/draw-arrays'
import { gatherSkin } from '../../io/gltf/surfaces'

type Shape = Pick<Part, 'mesh' | 'skin' | 'binding' | 'driver'> & { name?: string }

export function bodyModel(body: Body): ViewModel {
  const { mesh, materials, rig } = wholeBody(body)
  return modelOf([{ mesh, skin: mesh.skin, binding: mesh.binding }], materials, rig)
}

export function garmentModel({ parts, materials, rig: own }: Garment, rig: Rig): ViewModel {
  return { ...modelOf(parts, materials, own ?? rig), swing: swingOf(parts, rig) }
}

function swingOf(parts: Part[], { names }: Rig): ViewSwing | undefined {
  const swing = parts.find((part) => part.swing)?.swing
  if (!swing) return undefined
  const bones = swing.pieces.flatMap(({ roots, joints }) =>
    joints.map(({ tail }, index) => ({
      head: joints[index - roots.length]?.tail ?? roots[index].at,
      tail,
      line: Math.max(...roots.map(({ at }) => at[2])),
    })),
  )
  const capsules = new Map(swing.pieces.flatMap((piece) => piece.capsules.map((capsule) => [capsule.bone, capsule])))
  const lines = parts.flatMap(({ name, skin }) => {
    const bone = bones.find((_, index) => skin?.joints.includes(swing.nodes[index]))
    return bone ? [[name, bone.line]] : []
  })
  return {
    bones: bones.map(({ head, tail }, index) => ({ node: swing.nodes[index], head, tail })),
    capsules: [...capsules.values()].map(({ bone, ...shape }) => ({ node: names.indexOf(bone), ...shape })),
    lines: Object.fromEntries(lines),
  }
}

/** Builds the view's model of a source. `positions` are the source's vertices, placed on the body. */
export function sourceModel(source: SourceMesh, positions: Float32Array): ViewModel {
  const model = modelOf([{ mesh: { ...source, positions } }], source.materials)
  model.meshes[0].islands = gather(Uint32Array.from(faceIslands(source).ofVertex), 1, wedgeVertices(source))
  return model
}

function modelOf(shapes: Shape[], materials: Material[], rig?: Rig): ViewModel {
  const corners = shapes.flatMap(({ mesh }) => Object.values(boundsOf(gather(mesh.positions, 3, wedgeVertices(mesh)))))
  return {
    meshes: shapes.map((shape) => meshOf(shape, materials)),
    materials: materials.map(drawnMaterial),
    bounds: boundsOf(Float32Array.from(corners.flat())),
    bones: rig && bonesOf(shapes, rig),
  }
}

function meshOf({ name, mesh: given, skin, binding, driver }: Shape, materials: Material[]): ViewMesh {
  const authoredPositions = given.authoredPositions ?? given.positions
  const mesh = withNormals(binding ? { ...given, authoredPositions, positions: binding.positions } : given, false)
  const vertices = wedgeVertices(mesh)
  const indices = new Uint32Array(mesh.wedges.length)
  let start = 0
  const groups = facesByMaterial(mesh).map(({ material, faces }) => {
    const group = { start, count: faces.length * 3, material }
    indices.set(gather(mesh.wedges, 3, faces), start)
    start += group.count
    return group
  })
  return {
    part: name,
    positions: gather(mesh.positions, 3, vertices),
    normals: mesh.attributes?.NORMAL.values.slice(),
    uvs: mappedUvs(mesh, materials, 'baseColorTexture').slice(),
    normalUvs: materials.some((material) => material.normalTexture)
      ? mappedUvs(mesh, materials, 'normalTexture').slice()
      : undefined,
    tint: structuredClone(mesh.attributes?.COLOR_0),
    indices,
    groups,
    skin: skin && gatherSkin(skin, vertices),
    targets:
      driver && mesh.targets?.map(({ name, positions }) => ({ name, positions: gather(positions, 3, vertices) })),
    toRest: binding?.toRest.slice(),
  }
}

/** Keeps the two textures that the view draws. Bytes are copied, or their whole file would be sent with them. */
function drawnMaterial(material: Material): Material {
  const {
    baseColorTexture,
    normalTexture,
    occlusionTexture,
    metallicRoughnessTexture,
    emissiveTexture,
    extensions,
    extras,
    variants,
    ...plain
  } = material
  return { ...plain, baseColorTexture: detached(baseColorTexture), normalTexture: detached(normalTexture) }
}

const copies = new WeakMap<Uint8Array, Uint8Array>()

/** Copies a texture's bytes out of their file. Materials that share a texture share its copy. */
function detached(texture: Texture | undefined): Texture | undefined {
  if (!texture) return undefined
  const bytes = copies.get(texture.bytes) ?? new Uint8Array(texture.bytes)
  copies.set(texture.bytes, bytes)
  return { ...texture, bytes }
}

function bonesOf(shapes: Shape[], rig: Rig): ViewModel['bones'] {
  const totals = new Float64Array(rig.names.length)
  for (const { skin } of shapes) {
    for (let slot = 0; skin && slot < skin.joints.length; slot++) totals[skin.joints[slot]] += skin.weights[slot]
  }
  return rig.names
    .map((name, node) => ({ node, name }))
    .filter(({ node }) => totals[node] > 0)
    .sort((a, b) => totals[b.node] - totals[a.node])
}

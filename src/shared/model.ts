/**
 * The meshes, rigs and clips that every layer passes around.
 *
 * Engine space is the config's: metres, Z up, the character facing -Y. Readers and writers convert at the file.
 * Matrices are column-major 4x4, quaternions are x, y, z, w, and both are packed into flat arrays.
 */

import type { BoneMap, Character } from './character'
import type { Driver } from './driver'
import type { Swing } from './swing'

export type Vec3 = [number, number, number]

export type GltfJson = Record<string, unknown>

export interface Mesh {
  /** The x, y and z of each vertex. */
  positions: Float32Array
  /** Three vertex indices for each face. */
  indices: Uint32Array
}

/** A blend shape: offsets that are added to a mesh at rest, in proportion to the target's weight, before skinning. */
export interface MorphTarget {
  name: string
  /** The offset of each vertex, as x, y and z. */
  positions: Float32Array
}

/** A vertex attribute, with `size` numbers for each wedge. */
export interface Attribute {
  size: number
  values: Float32Array
}

/**
 * Attributes under their glTF names, such as NORMAL, TANGENT, COLOR_0, TEXCOORD_1 and _WIND.
 * `core/geometry/attributes.ts` says how each is treated.
 */
export type Attributes = Record<string, Attribute>

/**
 * A welded mesh, with one vertex for each position, so that a seam has one set of weights and cannot open. UVs and
 * attributes stay split, on wedges: a face corner names a wedge, and a wedge belongs to exactly one vertex and one
 * material. Renumber a cloth only through `core/geometry/cloth.ts`, which carries every field.
 */
export interface Cloth extends Mesh {
  /** Three wedge indices for each face, parallel to `indices`. */
  wedges: Uint32Array
  /**
   * The u and v of each wedge, in glTF's convention (v runs down the image). They are zeros where the source has none.
   */
  uvs: Float32Array
  /** An index into the owner's `materials` for each face. */
  faceMaterials: Uint16Array
  targets?: MorphTarget[]
  attributes?: Attributes
  /**
   * Where the vertices were when the vectors among the attributes were authored, if they have moved since. A step may
   * therefore replace `positions` alone: the vectors are turned to match when the cloth is drawn or written.
   */
  authoredPositions?: Float32Array
}

/** As KHR_texture_transform has it: UVs are scaled, then turned by radians, then moved. */
export interface UvTransform {
  offset: number[]
  rotation: number
  scale: number[]
}

/** An image, and how one slot of a material reads it. */
export interface Texture {
  name: string
  mimeType: 'image/png' | 'image/jpeg'
  bytes: Uint8Array
  /** The number of its UV set, where that is not the first. */
  texCoord?: number
  transform?: UvTransform
  /** The sampler, in glTF's constants. Without one the image repeats. */
  sampler?: { wrapS?: number; wrapT?: number; minFilter?: number; magFilter?: number }
  /** The strength of a normal map. */
  scale?: number
  /** The strength of an occlusion map. */
  strength?: number
}

export type TextureSlot = Extract<keyof Material, `${string}Texture`>

export interface Material {
  name: string
  /** Linear RGBA, multiplied with the texture. */
  baseColor: [number, number, number, number]
  roughness: number
  metallic: number
  alphaMode: 'OPAQUE' | 'MASK' | 'BLEND'
  alphaCutoff?: number
  emissive?: Vec3
  baseColorTexture?: Texture
  normalTexture?: Texture
  occlusionTexture?: Texture
  metallicRoughnessTexture?: Texture
  emissiveTexture?: Texture
  /**
   * Whether back faces are drawn. It is absent where the source's format has no such setting, and then counts as true,
   * since thin cloth must be seen from inside.
   */
  doubleSided?: boolean
  /** glTF's material extensions as the source has them, with a `Texture` in place of each reference to one. */
  extensions?: GltfJson
  extras?: GltfJson
  /** What takes its place in each variant of KHR_materials_variants, such as a colourway. */
  variants?: { name: string; material: Material }[]
}

export const INFLUENCES = 4

/** `INFLUENCES` bones and weights for each vertex, heaviest first. Weights sum to one; an unused slot has weight 0. */
export interface Skin {
  /** Indices into the rig's bones. */
  joints: Uint16Array
  weights: Float32Array
}

/** Local transforms of every node of a rig. */
export interface Pose {
  translations: Float32Array
  rotations: Float32Array
  scales: Float32Array
  /** Where in a clip the pose was sampled. Swinging cloth plays the frames before it. */
  moment?: { clip: Clip; seconds: number }
}

/**
 * A skeleton: the skin's joints and every node above or between them, parents before children.
 * Local transforms are the file's own; `geometry/rig.ts` turns them into matrices in engine space.
 */
export interface Rig {
  names: string[]
  /** Each node's parent, or -1 for a root. */
  parents: Int32Array
  /** Each node's parent in the file, for a rig whose bones `rigify.ts` has hung from others. */
  fileParents?: Int32Array
  /** The nodes that the file's skin lists as joints, in its order. The rest only carry transforms. */
  joints: number[]
  rest: Pose
  /** On a garment's rig: how many of the first nodes are the body's. The rest are the garment's extra bones. */
  bodyNodes?: number
  /** The humanoid bones that the file or the config names. `findLimbs` works out the rest. */
  humanoid?: BoneMap
  /** The matrix from the file's space to engine space, for a body that is not in metres, upright and facing +Z. */
  toEngine?: Float64Array
}

export interface SkinnedMesh extends Mesh {
  skin: Skin
  /**
   * Present only when the file's bind pose differs from the rig's rest pose: the positions as bound, and for each
   * rig node the matrix that takes them to the rest pose. Posing then gives what the game would draw.
   */
  binding?: { positions: Float32Array; toRest: Float32Array }
  /**
   * On a dressed body: the parts that `skin` alone does not pose, such as cloth with corrective shapes. `vertices` has
   * the part's vertex for each of this mesh's, or -1.
   */
  posedAs?: { part: Deformable; vertices: Int32Array }[]
}

/** As much of a body as posing and collision need. */
export interface Wearer {
  mesh: SkinnedMesh
  rig: Rig
}

/** A character in the rest pose. `mesh` is all of its skin, which may be open and overlap itself. */
export interface Body extends Wearer {
  mesh: Cloth & SkinnedMesh
  materials: Material[]
  /** A sentence on each thing in the body's file that a copy of the body, such as a trimmed one, would lack. */
  notKept?: string[]
  /** Where some faces are not skin, such as hair: every face in the file's order, and which of them `mesh` has. */
  whole?: { mesh: Cloth & SkinnedMesh; skinFaces: Uint32Array }
  /** What was worked out when the body was read from a file. */
  character?: Character
}

export interface Track {
  /** A node of the body's rig. */
  node: number
  path: 'translation' | 'rotation' | 'scale'
  interpolation: 'LINEAR' | 'STEP' | 'CUBICSPLINE'
  times: Float32Array
  /** Local values for the body's rig: translations already hold the body's rest plus the pack's offset. */
  values: Float32Array
  /** The pack leaves this bone at rest. The track only brings the body's rest pose into the pack's. */
  isStill?: boolean
}

/** A clip bound to one rig. */
export interface Clip {
  name: string
  seconds: number
  tracks: Track[]
}

/** A garment mesh as its file has it: turned to Z up, in source units, with the file's own vertex sharing. */
export interface SourceMesh extends Cloth {
  materials: Material[]
  /** OBJ groups or objects; glTF node or mesh names. */
  groups: string[]
  faceGroups: Uint32Array
  /** For a skinned source: the bone names that its JOINTS_0 attribute indexes. */
  bones?: string[]
}

export interface Part {
  name: string
  slot: string
  /** A `bodyshell` is cut from the body and has the body's weights from `prepare` on. */
  kind: 'cloth' | 'bodyshell'
  layer: number
  mesh: Cloth
  /** The part's weights. Cloth has them from the `skin` stage on. */
  skin?: Skin
  binding?: SkinnedMesh['binding']
  /** Sets the weights of the mesh's corrective shapes from the pose. Without it they stay at zero. */
  driver?: Driver
  /** Moves the bones of swinging cloth. `nodes` has the number that `skin` gives to each of its joints. */
  swing?: Swing & { nodes: number[] }
  /** The `extras` of the part's node in a GLB. */
  extras?: GltfJson
}

/** As much of a part as posing needs. */
export interface Deformable extends Pick<Part, 'skin' | 'binding' | 'driver' | 'swing'> {
  mesh: { positions: Float32Array; targets?: MorphTarget[] }
}

/** What each mesh stage from `prepare` on takes and gives. */
export interface Garment {
  parts: Part[]
  materials: Material[]
  /** The body's rig with the garment's extra bones after it. A garment that adds no bones has none. */
  rig?: Rig
  /** The `extras` and `extensions` at the root of a GLB. */
  extras?: GltfJson
  extensions?: GltfJson
  /** The parts as they were before repair, kept to show what repair gained. */
  unrepaired?: Part[]
}

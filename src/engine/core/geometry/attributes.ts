/** What each named attribute means. An attribute that is not listed here is carried as plain numbers. */
import type { Attribute, Attributes, Cloth } from '../../../shared/model'
import { turnVectors, type VectorKind } from './local-deformation'

/**
 * The prefix of an attribute, before a morph target's name, that holds what the target adds at a wedge beyond its
 * offset at the vertex. It exists only where the target parts welded vertices, as an opening zip does.
 */
export const PARTING = 'parting:'

export const isUvSet = (name: string): boolean => name.startsWith('TEXCOORD_')
export const isColor = (name: string): boolean => name.startsWith('COLOR_')
/**
 * Whether an attribute holds a source's own bones or weights. Bones are numbered as in `SourceMesh.bones`, and from
 * `prepare` on as in the body's rig.
 */
export const isSourceSkin = (name: string): boolean => name === 'JOINTS_0' || name === 'WEIGHTS_0'

/** How an attribute turns with the cloth, if it is a vector. A zero normal or tangent is worked out from the faces. */
function vectorKindOf(name: string): VectorKind | undefined {
  if (name.startsWith(PARTING)) return 'offset'
  return name === 'NORMAL' ? 'normal' : name === 'TANGENT' ? 'tangent' : undefined
}

export function mapAttributes(
  attributes: Attributes | undefined,
  map: (attribute: Attribute, name: string) => Float32Array | undefined,
): Attributes | undefined {
  const mapped = Object.entries(attributes ?? {}).flatMap(([name, attribute]) => {
    const values = map(attribute, name)
    return values ? [[name, { size: attribute.size, values }]] : []
  })
  return mapped.length > 0 ? Object.fromEntries(mapped) : undefined
}

/** The attributes with their vectors turned by the 3x3 matrix that `matrixOfWedge` names. */
export function turnAttributes(
  attributes: Attributes | undefined,
  matrices: ArrayLike<number>,
  matrixOfWedge: ArrayLike<number>,
): Attributes | undefined {
  return mapAttributes(attributes, ({ size, values }, name) => {
    const kind = vectorKindOf(name)
    return kind ? turnVectors(values, { kind, size }, matrices, matrixOfWedge) : values
  })
}

/** The attributes of several meshes, end to end. A mesh that lacks one gets white for a colour, and otherwise zeros. */
export function joinAttributes(meshes: Pick<Cloth, 'uvs' | 'attributes'>[]): Attributes | undefined {
  const wedgeCount = meshes.reduce((sum, { uvs }) => sum + uvs.length / 2, 0)
  const joined: Attributes = {}
  for (const name of new Set(meshes.flatMap(({ attributes }) => Object.keys(attributes ?? {})))) {
    const size = Math.max(...meshes.map(({ attributes }) => attributes?.[name]?.size ?? 0))
    const values = new Float32Array(wedgeCount * size).fill(isColor(name) ? 1 : 0)
    let first = 0
    for (const { uvs, attributes } of meshes) {
      const own = attributes?.[name]
      if (own?.size === size) values.set(own.values, first * size)
      else
        for (let i = 0; own && i < own.values.length; i++)
          values[(first + Math.floor(i / own.size)) * size + (i % own.size)] = own.values[i]
      first += uvs.length / 2
    }
    joined[name] = { size, values }
  }
  return Object.keys(joined).length > 0 ? joined : undefined
}

/** The normals that a game shades a mesh with: those that are exported, bent by the material's normal map. */
import type { Cloth, Material } from '../../../shared/model'
import { gather, wedgeVertices } from '../geometry/cloth'
import { withNormals } from '../geometry/normals'
import { cornerTangents } from '../geometry/tangents'
import { mappedUvs, uvSet } from '../geometry/textures'
import { type MipChain, mipChainOf, sampleFace } from './texture'

export class Relief {
  private readonly texel = new Float64Array(4)
  private readonly tangent = new Float64Array(3)

  static async of(given: Cloth, materials: Material[]): Promise<Relief> {
    const cloth = withNormals(given)
    const normals = cloth.attributes?.NORMAL.values as Float32Array
    const maps = await Promise.all(
      materials.map(
        async ({ normalTexture: map }) => map && { chain: await mipChainOf(map, 'data'), scale: map.scale ?? 1 },
      ),
    )
    const mapped = [...new Set(cloth.faceMaterials)].find((material) => maps[material])
    const tangents =
      mapped === undefined
        ? new Float32Array()
        : await tangentsOf(cloth, normals, uvSet(cloth, materials[mapped].normalTexture?.texCoord))
    return new Relief({ ...cloth, uvs: mappedUvs(cloth, materials, 'normalTexture') }, normals, tangents, maps)
  }

  private constructor(
    private readonly cloth: Cloth,
    private readonly normals: Float32Array,
    private readonly tangents: Float32Array,
    private readonly maps: ({ chain: MipChain; scale: number } | undefined)[],
  ) {}

  /** Writes the normal of a face's front at barycentric `weights`. `pixels` is twice the face's area on screen. */
  normalAt(face: number, weights: Float64Array, pixels: number, normal: Float64Array): void {
    const { cloth, normals, tangents, tangent, texel } = this
    const map = this.maps[cloth.faceMaterials[face]]
    normal.fill(0)
    tangent.fill(0)
    for (let corner = 0; corner < 3; corner++) {
      for (let axis = 0; axis < 3; axis++) {
        normal[axis] += weights[corner] * normals[cloth.wedges[face * 3 + corner] * 3 + axis]
        if (map) tangent[axis] += weights[corner] * tangents[(face * 3 + corner) * 4 + axis]
      }
    }
    if (!map) return
    sampleFace(map.chain, cloth, face, weights, pixels, texel)
    const across = (texel[0] * 2 - 1) * map.scale
    const along = (texel[1] * 2 - 1) * map.scale * tangents[face * 12 + 3]
    const out = texel[2] * 2 - 1
    const [x, y, z] = normal
    normal[0] = across * tangent[0] + along * (y * tangent[2] - z * tangent[1]) + out * x
    normal[1] = across * tangent[1] + along * (z * tangent[0] - x * tangent[2]) + out * y
    normal[2] = across * tangent[2] + along * (x * tangent[1] - y * tangent[0]) + out * z
  }
}

/** Four numbers a face corner: the cloth's own tangents, or else MikkTSpace's, with glTF's handedness. */
async function tangentsOf(cloth: Cloth, normals: Float32Array, uvs: Float32Array): Promise<Float32Array> {
  const own = cloth.attributes?.TANGENT?.values
  if (own && cloth.wedges.every((wedge) => own[wedge * 4 + 3] !== 0)) return gather(own, 4, cloth.wedges)
  return cornerTangents(cloth.wedges, gather(cloth.positions, 3, wedgeVertices(cloth)), normals, uvs)
}

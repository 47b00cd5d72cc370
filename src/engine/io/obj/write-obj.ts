import type { Material, SourceMesh, Texture } from '../../../shared/model'

/** The name that `writeObj` gives a texture's file. The caller saves its bytes there, beside the MTL. */
export function textureFileName({ name, mimeType }: Texture): string {
  return /\.(png|jpe?g)$/i.test(name) ? name : `${name}.${mimeType === 'image/png' ? 'png' : 'jpg'}`
}

/**
 * A mesh as OBJ and MTL text, with Y up. Without `mtlFileName` the OBJ names no MTL, and our reader takes the one
 * that shares its base name.
 */
export function writeObj(mesh: SourceMesh, mtlFileName?: string): { obj: string; mtl: string } {
  const { positions, uvs, indices, wedges, faceGroups, faceMaterials } = mesh
  const names = uniqueNames(mesh.materials)
  const lines = mtlFileName ? [`mtllib ${mtlFileName}`] : []
  for (let i = 0; i < positions.length; i += 3) {
    lines.push(`v ${numbers(positions[i], positions[i + 2], -positions[i + 1])}`)
  }
  for (let i = 0; i < uvs.length; i += 2) lines.push(`vt ${numbers(uvs[i], 1 - uvs[i + 1])}`)
  const corner = (i: number): string => `${indices[i] + 1}/${wedges[i] + 1}`
  for (let face = 0; face < faceGroups.length; face++) {
    if (faceGroups[face] !== faceGroups[face - 1]) lines.push(`g ${oneLine(mesh.groups[faceGroups[face]])}`)
    if (faceMaterials[face] !== faceMaterials[face - 1]) lines.push(`usemtl ${names[faceMaterials[face]]}`)
    lines.push(`f ${corner(face * 3)} ${corner(face * 3 + 1)} ${corner(face * 3 + 2)}`)
  }
  const blocks = mesh.materials.map((material, index) => materialBlock(material, names[index]))
  return { obj: `${lines.join('\n')}\n`, mtl: blocks.join('\n') }
}

function materialBlock(material: Material, name: string): string {
  const { baseColor, baseColorTexture, normalTexture, roughness, metallic } = material
  const map = (keyword: string, texture?: Texture): string[] =>
    texture ? [`${keyword} ${oneLine(textureFileName(texture))}`] : []
  const lines = [
    `newmtl ${name}`,
    `Kd ${numbers(...baseColor.slice(0, 3))}`,
    `d ${numbers(baseColor[3])}`,
    `Ns ${numbers(1000 * (1 - roughness) ** 2)}`,
    `Pm ${numbers(metallic)}`,
    ...map('map_Kd', baseColorTexture),
    ...map('map_d', material.alphaMode === 'OPAQUE' ? undefined : baseColorTexture),
    ...map('norm', normalTexture),
  ]
  return `${lines.join('\n')}\n`
}

function uniqueNames(materials: Material[]): string[] {
  const taken = new Set<string>()
  return materials.map((material, index) => {
    let name = oneLine(material.name) || 'default'
    while (taken.has(name)) name += `.${index}`
    taken.add(name)
    return name
  })
}

/** Removes line breaks from a name, since one would start a new statement. */
function oneLine(name: string): string {
  return name.replace(/[\r\n]+/g, ' ').trim()
}

function numbers(...values: number[]): string {
  return values.map((value) => Number(value.toPrecision(7))).join(' ')
}

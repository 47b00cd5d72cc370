/** MikkTSpace tangents, four numbers a face corner, as glTF stores them. The other arrays have a row for each index. */
export async function cornerTangents(
  indices: Uint32Array,
  positions: Float32Array,
  normals: Float32Array,
  uvs: Float32Array,
): Promise<Float32Array> {
  const { MeshoptTangents } = await import('meshoptimizer/tangents')
  await MeshoptTangents.ready
  const tangents = MeshoptTangents.generateTangents(indices, positions, 3, normals, 3, uvs, 2, ['Compatible'])
  // glTF's v runs down the image while a normal map's green points up it.
  for (let sign = 3; sign < tangents.length; sign += 4) tangents[sign] = -tangents[sign]
  return tangents
}

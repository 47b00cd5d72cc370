import * as three from 'three'
import type { ViewMesh, ViewModel } from '../../../shared/api/viewport'
import { INFLUENCES } from '../../../shared/model'
import { faultColors, vertexColors } from './paint'
import type { Colouring } from './protocol'

/** The materials that every model shares. Each is compiled once. */
export interface Looks {
  clay: three.Material
  /** Clay with a band tinted. */
  banded: three.Material
  painted: three.Material
  xray: three.Material
  wire: three.Material
  fault: three.Material
}

interface Piece {
  data: ViewMesh
  surface: three.Mesh
  wire: three.Mesh
  fault: three.Mesh
  skeleton?: three.Skeleton
}

/** A body or a garment in the three.js scene. */
export class Model {
  readonly group = new three.Group()
  private readonly pieces: Piece[]
  private colouring?: Colouring
  private painted: boolean[] = []
  private depthsMm?: Float32Array[]

  constructor(
    data: ViewModel,
    private readonly own: three.MeshStandardMaterial[],
    private readonly looks: Looks,
  ) {
    this.pieces = data.meshes.map((mesh) => pieceOf(mesh, looks))
    for (const { surface, wire, fault } of this.pieces) this.group.add(surface, wire, fault)
  }

  /** `isBanded` picks the meshes that show the band. */
  setLook(colouring: Colouring, { xray = false, wireframe = false }, isBanded?: (mesh: ViewMesh) => boolean): void {
    if (colouring !== this.colouring) {
      this.colouring = colouring
      this.painted = this.pieces.map(({ data, surface }) =>
        setBytes(surface, 'color', vertexColors(data, colouring), 3),
      )
    }
    for (const [i, { data, surface, wire }] of this.pieces.entries()) {
      const useOwn = colouring.by === 'material' && this.own.length > 0
      const clay = isBanded?.(data) ? this.looks.banded : this.looks.clay
      const plain = useOwn ? this.own : clay
      surface.material = xray ? this.looks.xray : this.painted[i] ? this.looks.painted : plain
      wire.visible = wireframe
    }
  }

  setFaults(depthsMm: Float32Array[] | undefined): void {
    if (depthsMm === this.depthsMm) return
    this.depthsMm = depthsMm
    for (const [i, { data, fault }] of this.pieces.entries()) {
      // Depths can outlast their mesh for a moment, while a new run's are on their way.
      const depths = depthsMm?.[i]?.length === data.positions.length / 3 ? depthsMm[i] : undefined
      fault.visible = setBytes(fault, 'fault', depths && faultColors(depths), 4)
    }
  }

  setPose(matrices: Float32Array | undefined, weights: Record<string, number> = {}): void {
    for (const { data, skeleton, surface, wire, fault } of this.pieces) {
      const influences = data.targets?.map(({ name }) => weights[name] ?? 0)
      for (const mesh of [surface, wire, fault]) mesh.morphTargetInfluences = influences
      for (const [node, bone] of skeleton?.bones.entries() ?? []) {
        if (matrices && node * 16 < matrices.length) bone.matrixWorld.fromArray(matrices, node * 16)
        else bone.matrixWorld.identity()
      }
    }
  }

  setPositions(positions: Float32Array): void {
    const geometry = this.pieces[0]?.surface.geometry
    const attribute = geometry?.getAttribute('position') as three.BufferAttribute | undefined
    if (attribute?.array.length !== positions.length) return
    attribute.set(positions).needsUpdate = true
    geometry.computeVertexNormals()
  }

  /** The island that a ray meets first. */
  pickIsland(raycaster: three.Raycaster): number | undefined {
    const [hit] = raycaster.intersectObjects(this.pieces.map(({ surface }) => surface))
    return hit?.face ? this.pieces.find(({ surface }) => surface === hit.object)?.data.islands?.[hit.face.a] : undefined
  }

  dispose(): void {
    this.group.removeFromParent()
    for (const { surface, skeleton } of this.pieces) {
      surface.geometry.dispose()
      skeleton?.dispose()
    }
    for (const material of this.own) {
      material.map?.dispose()
      material.normalMap?.dispose()
      material.dispose()
    }
  }
}

function pieceOf(data: ViewMesh, looks: Looks): Piece {
  const geometry = geometryOf(data)
  const skeleton = skeletonOf(data)
  const [surface, wire, fault] = [looks.clay, looks.wire, looks.fault].map((material, renderOrder) => {
    const mesh = skeleton ? new three.SkinnedMesh(geometry, material) : new three.Mesh(geometry, material)
    if (skeleton && mesh instanceof three.SkinnedMesh) mesh.bind(skeleton, new three.Matrix4())
    return Object.assign(mesh, { frustumCulled: false, renderOrder, visible: renderOrder === 0 })
  })
  return { data, surface, wire, fault, skeleton }
}

function geometryOf({
  targets,
  positions,
  normals,
  uvs,
  normalUvs,
  tint,
  indices,
  groups,
  skin,
}: ViewMesh): three.BufferGeometry {
  const geometry = new three.BufferGeometry()
  geometry.setIndex(new three.BufferAttribute(indices, 1))
  geometry.setAttribute('position', new three.BufferAttribute(positions, 3))
  if (normals) geometry.setAttribute('normal', new three.BufferAttribute(normals, 3))
  else geometry.computeVertexNormals()
  if (uvs) geometry.setAttribute('uv', new three.BufferAttribute(uvs, 2))
  if (normalUvs) geometry.setAttribute('uv1', new three.BufferAttribute(normalUvs, 2))
  const { size, values } = tint ?? { size: 3, values: new Float32Array(positions.length).fill(1) }
  geometry.setAttribute('tint', new three.BufferAttribute(values, size))
  if (skin) {
    geometry.setAttribute('skinIndex', new three.BufferAttribute(skin.joints, INFLUENCES))
    geometry.setAttribute('skinWeight', new three.BufferAttribute(skin.weights, INFLUENCES))
  }
  if (targets?.length)
    geometry.morphAttributes.position = targets.map((target) => new three.BufferAttribute(target.positions, 3))
  geometry.morphTargetsRelative = true
  for (const { start, count, material } of groups ?? []) geometry.addGroup(start, count, material)
  return geometry
}

/** The engine poses the rig. These bones only carry its matrices, so they have no parents. */
function skeletonOf({ skin, toRest }: ViewMesh): three.Skeleton | undefined {
  if (!skin) return undefined
  const length = skin.joints.reduce((last, bone) => Math.max(last, bone), 0) + 1
  const bones = Array.from({ length }, () => new three.Bone())
  const inverses = bones.map((_, node) =>
    toRest ? new three.Matrix4().fromArray(toRest, node * 16) : new three.Matrix4(),
  )
  return new three.Skeleton(bones, inverses)
}

/** Writes into the attribute that is there, since three.js frees a replaced one's buffer only with the geometry. */
function setBytes({ geometry }: three.Mesh, name: string, bytes: Uint8Array | undefined, size: number): boolean {
  if (!bytes) return false
  const attribute = geometry.getAttribute(name) as three.BufferAttribute | undefined
  if (attribute) attribute.set(bytes).needsUpdate = true
  else geometry.setAttribute(name, new three.BufferAttribute(bytes, size, true))
  return true
}

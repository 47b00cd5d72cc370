import { statSync } from 'node:fs'
import type { Cloth, Material } from '../../../shared/model'
import { readSource } from '../../adapters/sources/read-source'
import { alignPositions } from '../../cloth/prepare/align'
import { boundsOf, mergeMeshes } from '../../core/geometry/mesh'
import { encodePng } from '../../core/image/image'
import { frameBounds } from '../../core/render/camera'
import { drawScene } from '../../core/render/draw'
import { readCheckpoint } from '../../pipeline/checkpoints/checkpoints'
import { backendFor } from '../../pipeline/plan/backend'
import type { Resolution } from '../../project/config/resolve'
import { sourcePathOf, visibleStages } from './stages'

const SIDE = 96
/** A source larger than this gets no thumbnail until its first run, since reading it would hold up the 3D view. */
const LARGEST_SOURCE_BYTES = 32 * 1024 ** 2
const KEPT = 1000

const drawn = new Map<string, Uint8Array>()

/** A small PNG of the garment alone: reduced if it has been run, else its source. */
export async function thumbnailOf(resolution: Resolution): Promise<Uint8Array | undefined> {
  const stages = visibleStages(resolution)
  // A studio's results are .blend files, and a thumbnail is not worth starting Blender for.
  const isBuiltin = !backendFor(resolution).runsScripts
  const shown =
    stages.find(({ stage }) => isBuiltin && stage === 'reduce') ?? stages.find(({ stage }) => stage === 'census')
  if (!shown) return undefined
  const known = drawn.get(shown.version)
  if (known) return known
  const subject = shown.stage === 'reduce' ? await reduced(resolution) : await source(resolution)
  if (!subject) return undefined
  const camera = frameBounds(boundsOf(mergeMeshes(subject.meshes).positions), [0.25, -1, 0.15], 1)
  const objects = subject.meshes.map((mesh) => ({ mesh, materials: subject.materials }))
  const image = await drawScene(
    { objects, camera },
    { width: SIDE, height: SIDE, samples: 3, background: 'transparent' },
  )
  const png = new Uint8Array(await encodePng(image))
  if (drawn.size >= KEPT) drawn.clear()
  drawn.set(shown.version, png)
  return png
}

interface Subject {
  meshes: Cloth[]
  materials: Material[]
}

async function reduced({ workDir }: Resolution): Promise<Subject> {
  const { parts, materials } = await readCheckpoint(workDir, 'reduce')
  return { meshes: parts.map((part) => part.mesh), materials }
}

async function source(resolution: Resolution): Promise<Subject | undefined> {
  const path = sourcePathOf(resolution)
  if (statSync(path).size > LARGEST_SOURCE_BYTES) return undefined
  const mesh = await readSource(path, { dependOn: () => {}, note: () => {} })
  const { align } = resolution.config
  const positions = align ? alignPositions(mesh.positions, align) : mesh.positions
  return { meshes: [{ ...mesh, positions }], materials: mesh.materials }
}

/** Reads the skeleton and clips of an FBX file with three.js's loader, so that clips need no Blender. */
import { parse } from 'node:path'
import { type AnimationClip, type Group, Loader, LoadingManager, type Object3D, Texture } from 'three'
import { FBXLoader } from 'three/examples/jsm/loaders/FBXLoader.js'
import { InputError } from '../../../shared/errors'
import { LIMITS } from '../../../shared/limits'
import type { Clip, Rig, Track } from '../../../shared/model'
import { refuseLfsPointer } from '../files/lfs'

const PATHS: Record<string, Track['path'] | undefined> = {
  position: 'translation',
  quaternion: 'rotation',
  scale: 'scale',
}

/** Stands in for the loaders of images, which a clip does not need. */
class NoImages extends Loader<Texture> {
  override load(url: string): Texture {
    if (url.startsWith('blob:')) URL.revokeObjectURL(url)
    return new Texture()
  }
}

/** The clips are bound to the file's own rig. A file's only clip takes the file's name, as Mixamo's need to. */
export function readFbxClips(path: string, bytes: Uint8Array): { rig: Rig; clips: Clip[] } {
  refuseLfsPointer(path, bytes)
  const scene = parseFbx(path, bytes)
  const nodes: Object3D[] = []
  // The loader hangs a copy of a bone from it for each further mesh that the bone moves.
  scene.traverse((node) => {
    if (node.type !== 'Bone' || node.parent?.name !== node.name || node.parent.type !== 'Bone') nodes.push(node)
  })
  const bones = [...nodes.keys()].filter((node) => nodes[node].type === 'Bone')
  const rig: Rig = {
    names: nodes.map((node) => node.userData.originalName ?? node.name),
    parents: Int32Array.from(nodes, (node) => nodes.indexOf(node.parent as Object3D)),
    joints: bones.length > 0 ? bones : [...nodes.keys()],
    rest: {
      translations: Float32Array.from(nodes.flatMap((node) => node.position.toArray())),
      rotations: Float32Array.from(nodes.flatMap((node) => node.quaternion.toArray())),
      scales: Float32Array.from(nodes.flatMap((node) => node.scale.toArray())),
    },
  }
  const takes = scene.animations.filter((take) => take.tracks.length > 0)
  const clips = takes.map((take) => clipOf(take, takes.length === 1 ? parse(path).name : take.name, nodes))
  const unusable = clips.find(
    ({ seconds, tracks }) =>
      !(seconds <= LIMITS.clipSeconds && tracks.every(({ values }) => values.every(Number.isFinite))),
  )
  if (!unusable) return { rig, clips }
  const message = `It lasts over ${LIMITS.clipSeconds / 60} minutes, or has keys that are not numbers.`
  throw new InputError({ file: path, place: `clip ${unusable.name}`, message, fix: 'Export it again.' })
}

function clipOf(take: AnimationClip, name: string, nodes: Object3D[]): Clip {
  const tracks = take.tracks.flatMap(({ name: target, times, values }): Track[] => {
    const dot = target.lastIndexOf('.')
    const node = nodes.findIndex((each) => each.name === target.slice(0, dot))
    const path = PATHS[target.slice(dot + 1)]
    return node < 0 || !path ? [] : [{ node, path, interpolation: 'LINEAR', times, values }]
  })
  return { name, seconds: take.duration, tracks }
}

/** The loader asks a browser's window for the shape of a camera's view, and warns about materials on the console. */
function parseFbx(path: string, bytes: Uint8Array): Group {
  const { warn } = console
  const loader = new FBXLoader(new LoadingManager().addHandler(/./, new NoImages()))
  Object.assign(globalThis, { window: { innerWidth: 1, innerHeight: 1 } })
  console.warn = () => {}
  try {
    return loader.parse(bytes.slice().buffer, '')
  } catch (error) {
    throw new InputError({
      file: path,
      message: `It cannot be read as FBX (${(error as Error).message.replace('THREE.FBXLoader: ', '')}).`,
      fix: 'Export it again as binary FBX 2011 or later, or as a GLB.',
    })
  } finally {
    console.warn = warn
    Reflect.deleteProperty(globalThis, 'window')
  }
}

import { parse } from 'node:path'
import type { AnimationSampler } from '@gltf-transform/core'
import { InputError } from '../../../shared/errors'
import { LIMITS } from '../../../shared/limits'
import type { Body, Clip, Rig, Track } from '../../../shared/model'
import { markFile } from '../files/file-mark'
import { type BoundClips, bindClips, lengthOf } from './bind-clips'
import { someNames } from './bone-names'
import { readDocument, usableFloats } from './document'
import { blamingFile, type DependOn, damaged, type GltfFile, givenName, readLocalFile, withGltf } from './file'
import { orderedNodes, rigOf } from './nodes'
import { withVrmBones } from './vrm'

const INTERPOLATIONS = ['LINEAR', 'STEP', 'CUBICSPLINE']

export interface ClipPack {
  names: string[]
  /** Decodes only the named clips, and binds them to the body's rig in the order asked for. */
  bind(names: string[], body: Body): Promise<BoundClips>
}

export async function openClipPack(path: string, dependOn?: DependOn): Promise<ClipPack> {
  const pack = await (/\.fbx$/i.test(path) ? openFbx(path) : openGltf(path, dependOn))
  if (pack.names.length === 0)
    throw new InputError({ file: path, message: 'It has no clips.', fix: 'Export it with its animations.' })
  return {
    names: pack.names,
    async bind(wanted, body) {
      const missing = wanted.find((name) => !pack.names.includes(name))
      if (missing === undefined) return pack.bind(wanted, body)
      const fix = `Its clips are ${someNames(pack.names)}.`
      throw new InputError({ file: path, message: `It has no clip named ${missing}.`, fix })
    },
  }
}

/** An FBX file is parsed whole, so what it holds is kept while the file stays the same. */
const parsedFbx = new Map<string, { hash: string | null; rig: Rig; clips: Clip[] }>()

async function openFbx(path: string): Promise<ClipPack> {
  const { sha256: hash } = await markFile(path)
  let parsed = parsedFbx.get(path)
  if (parsed?.hash !== hash) {
    const { readFbxClips } = await import('../fbx/fbx-clips')
    parsed = {
      hash,
      ...readFbxClips(
        path,
        readLocalFile(path, (size) => checkFbxSize(path, size)),
      ),
    }
    parsedFbx.set(path, parsed)
  }
  const { rig, clips } = parsed
  const names = clips.map((clip) => clip.name)
  const chosen = (wanted: string[]): Clip[] => wanted.map((name) => clips[names.indexOf(name)])
  return { names, bind: async (wanted, body) => bindClips(path, rig, chosen(wanted), body) }
}

function checkFbxSize(file: string, bytes: number): void {
  if (bytes <= LIMITS.sourceBytes) return
  const message = `The file is over ${LIMITS.sourceBytes / 1024 ** 3} GB.`
  throw new InputError({ file, message, fix: 'Export the clips without their mesh.' })
}

function openGltf(path: string, dependOn?: DependOn): Promise<ClipPack> {
  return withGltf(path, dependOn, (file) => {
    const names = (file.json.animations ?? []).map((clip, index) => givenName(clip) ?? `Animation_${index}`)
    // Mixamo gives every clip its own address for a name, so the file's name is the only one that there is.
    if (names.length === 1 && /mixamo\.com/.test(names[0])) names[0] = parse(path).name
    return { names, bind: (wanted, body) => blamingFile(path, () => readClips(file, names, wanted, body)) }
  })
}

async function readClips(file: GltfFile, names: string[], wanted: string[], body: Body): Promise<BoundClips> {
  const document = await readDocument(
    file,
    wanted.map((name) => names.indexOf(name)),
  )
  const order = orderedNodes(file, document)
  const { rig: nodes, indexOf } = rigOf(file, order, order)
  const inFile = document.getRoot().listNodes()
  const joints = file.json.skins?.flatMap((skin) => skin.joints.map((joint) => indexOf(inFile[joint])))
  const rig = withVrmBones(file, inFile, { rig: { ...nodes, joints: joints ?? nodes.joints }, indexOf })
  const animations = document.getRoot().listAnimations()
  const clips = wanted.map((name, index) => {
    const tracks = animations[index].listChannels().flatMap((channel): Track[] => {
      const [node, path, sampler] = [channel.getTargetNode(), channel.getTargetPath(), channel.getSampler()] as const
      if (!node || !sampler || (path !== 'translation' && path !== 'rotation' && path !== 'scale')) return []
      return [{ ...readTrack(file, name, path, sampler), node: indexOf(node) }]
    })
    return { name, seconds: lengthOf(tracks), tracks }
  })
  return bindClips(file.path, rig, clips, body)
}

function readTrack(file: GltfFile, clip: string, path: Track['path'], sampler: AnimationSampler): Omit<Track, 'node'> {
  const interpolation = sampler.getInterpolation()
  const times = usableFloats(file, sampler.getInput(), 'SCALAR', `clip ${clip}, key`)
  const values = usableFloats(file, sampler.getOutput(), path === 'rotation' ? 'VEC4' : 'VEC3', `clip ${clip}, key`)
  const perKey = (path === 'rotation' ? 4 : 3) * (interpolation === 'CUBICSPLINE' ? 3 : 1)
  if (times.length === 0 || values.length !== times.length * perKey) {
    throw damaged(file, `clip ${clip}`, 'A track has different numbers of times and values.')
  }
  if (!INTERPOLATIONS.includes(interpolation) || !isInOrder(times)) {
    throw damaged(file, `clip ${clip}`, 'A track has an unknown interpolation, or times that run backwards.')
  }
  if (times[times.length - 1] > LIMITS.clipSeconds) {
    const message = `It lasts over ${LIMITS.clipSeconds / 60} minutes.`
    throw new InputError({ file: file.path, place: `clip ${clip}`, message, fix: 'Cut it into shorter clips.' })
  }
  return { path, interpolation, times, values }
}

function isInOrder(times: Float32Array): boolean {
  for (let key = 1; key < times.length; key++) if (times[key] < times[key - 1]) return false
  return true
}

import { parse } from 'node:path'
import type { Accessor, GLTF } from '@gltf-transform/core'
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
  // Channels are read from the JSON, since the library's objects for a whole pack take a quarter of a second to make.
  const animations = wanted.flatMap((name) => file.json.animations?.[names.indexOf(name)] ?? [])
  const used = animations.flatMap(({ samplers }) => samplers.flatMap(({ input, output }) => [input, output]))
  const numbers = [...new Set(used)].filter((number) => number !== undefined).sort((a, b) => a - b)
  const document = await readDocument(file, numbers)
  const accessors = new Map(
    document
      .getRoot()
      .listAccessors()
      .map((accessor, index) => [numbers[index], accessor]),
  )
  const order = orderedNodes(file, document)
  const { rig: nodes, indexOf } = rigOf(file, order, order)
  const inFile = document.getRoot().listNodes()
  const joints = file.json.skins?.flatMap((skin) => skin.joints.map((joint) => indexOf(inFile[joint])))
  const rig = withVrmBones(file, inFile, { rig: { ...nodes, joints: joints ?? nodes.joints }, indexOf })
  const clips = wanted.map((name, index) => {
    const { channels = [], samplers } = animations[index]
    const tracks = channels.flatMap((channel): Track[] => {
      const [node, path, sampler] = [
        inFile[channel.target.node ?? -1],
        channel.target.path,
        samplers[channel.sampler],
      ] as const
      if (!node || !sampler || (path !== 'translation' && path !== 'rotation' && path !== 'scale')) return []
      return [{ ...readTrack(file, name, path, sampler, accessors), node: indexOf(node) }]
    })
    return { name, seconds: lengthOf(tracks), tracks }
  })
  return bindClips(file.path, rig, clips, body)
}

function readTrack(
  file: GltfFile,
  clip: string,
  path: Track['path'],
  sampler: GLTF.IAnimationSampler,
  accessors: Map<number, Accessor>,
): Omit<Track, 'node'> {
  const interpolation = sampler.interpolation || 'LINEAR'
  const times = usableFloats(file, accessors.get(sampler.input) ?? null, 'SCALAR', `clip ${clip}, key`)
  const values = usableFloats(
    file,
    accessors.get(sampler.output) ?? null,
    path === 'rotation' ? 'VEC4' : 'VEC3',
    `clip ${clip}, key`,
  )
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

import type { AnimationSampler } from '@gltf-transform/core'
import { InputError } from '../../../shared/errors'
import { LIMITS } from '../../../shared/limits'
import type { Body, Clip, Track } from '../../../shared/model'
import { someNames } from './bone-names'
import { checkPlaced, readDocument, usableFloats } from './document'
import { blamingFile, type DependOn, damaged, type GltfFile, givenName, withGltf } from './file'
import { orderedNodes, rigOf } from './nodes'
import { type BoneLink, linkBones, retargetValues } from './retarget'

const INTERPOLATIONS = ['LINEAR', 'STEP', 'CUBICSPLINE']

export interface ClipPack {
  names: string[]
  /** Decodes the named clips alone and binds them to the body's rig, in the order asked for. */
  bind(names: string[], body: Body): Promise<{ clips: Clip[]; notes: string[] }>
}

interface Channel {
  link: BoneLink
  path: Track['path']
  sampler: AnimationSampler
}

export function openClipPack(path: string, dependOn?: DependOn): Promise<ClipPack> {
  return withGltf(path, dependOn, (file) => {
    const names = (file.json.animations ?? []).map((clip, index) => givenName(clip) ?? `Animation_${index}`)
    if (names.length === 0) {
      throw new InputError({ file: path, message: 'It has no clips.', fix: 'Export it with its animations.' })
    }
    return { names, bind: (wanted, body) => blamingFile(path, () => bindClips(file, names, wanted, body)) }
  })
}

async function bindClips(file: GltfFile, names: string[], wanted: string[], body: Body): ReturnType<ClipPack['bind']> {
  const missing = wanted.find((name) => !names.includes(name))
  const fix = `Its clips are ${someNames(names)}.`
  if (missing !== undefined) throw new InputError({ file: file.path, message: `It has no clip named ${missing}.`, fix })
  const document = await readDocument(
    file,
    wanted.map((name) => names.indexOf(name)),
  )
  const order = orderedNodes(file, document)
  const { rig: nodes, indexOf } = rigOf(file, order, order)
  const inFile = document.getRoot().listNodes()
  const joints = file.json.skins?.flatMap((skin) => skin.joints.map((joint) => indexOf(inFile[joint])))
  const pack = { ...nodes, joints: joints ?? nodes.joints }
  const { links, notes } = linkBones(file.path, pack, body)
  const linksOf = pack.names.map((): BoneLink[] => [])
  for (const link of links) linksOf[link.packNode].push(link)

  const animations = document.getRoot().listAnimations()
  const clips = wanted.map((name, index) => {
    const channels = animations[index].listChannels().flatMap((channel): Channel[] => {
      const [node, path, sampler] = [channel.getTargetNode(), channel.getTargetPath(), channel.getSampler()] as const
      if (!node || !sampler || (path !== 'translation' && path !== 'rotation' && path !== 'scale')) return []
      return linksOf[indexOf(node)].map((link) => ({ link, path, sampler }))
    })
    if (channels.length === 0) notes.push(`The clip ${name} moves none of the body's bones.`)
    const tracks = channels.map((channel) => {
      const track = readTrack(file, name, channel)
      const values = retargetValues(track, channel.link, pack, body.rig)
      if (values !== track.values) checkPlaced(file, `clip ${name}`, values)
      return { ...track, node: channel.link.node, values }
    })
    return { name, seconds: tracks.reduce((end, { times }) => Math.max(end, times[times.length - 1]), 0), tracks }
  })
  return { clips, notes }
}

function readTrack(file: GltfFile, clip: string, { path, sampler }: Channel): Omit<Track, 'node'> {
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

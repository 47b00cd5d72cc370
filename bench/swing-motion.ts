/** Swinging cloth as real Godot plays it at one frame rate. Every figure is from Godot's own vertices. */
import { Deformer } from '../src/engine/core/geometry/deformer'
import { boundsOf } from '../src/engine/core/geometry/mesh'
import { readSkinnedGarment } from '../src/engine/io/gltf/read-skinned'
import { FrameMeter } from '../src/engine/measure/penetration/frame-meter'
import { PosedScene } from '../src/engine/measure/penetration/posed-scene'
import type { Body, Clip, Part, Pose, Vec3 } from '../src/shared/model'
import { matchVertices, playInGodot, type Take } from '../test/helpers/godot/play'
import { playedPoses } from '../test/helpers/godot/played-poses'
import { hangingAngles } from './swing-hang'

export const EVERYDAY = ['Idle_Loop', 'Walk_Loop', 'Jog_Fwd_Loop', 'Dance_Loop']
const SETTLED = ['Sitting_Idle_Loop', 'Crouch_Idle_Loop']

/** A body, its file, and the clips bound to it. */
export interface Player {
  body: Body
  path: string
  clips: Clip[]
}

/** For each GLB, its figures by name. */
export async function motionInGodot(
  { body, path, clips }: Player,
  glbs: string[],
  fps: 30 | 60,
): Promise<Record<string, string>[]> {
  const { rig } = body
  const clipOf = (name: string): Clip => clips.filter((clip) => clip.name === name)[0]
  const played = [...EVERYDAY, ...SETTLED].map((name) => playedPoses(rig, clipOf(name), fps))
  const { first } = played[0]
  const [idle, , jog] = played.map(({ poses }) => poses)
  const takes: Take[] = played.map(({ poses }) => ({ poses: poses.slice(0, first + 1.4 * fps) }))
  const added = (poses: Pose[], places?: Vec3[]): number => takes.push({ poses, places }) - 1
  // At 60 frames a second, a game's steps fall on the clip's frames or between them.
  const offBeat = added([...jog.slice(0, 2), ...jog.slice(1)])
  const stopped = added(idle.slice(first, first + fps + 1))
  const away = idle.slice(first + fps + 1, first + fps + 7)
  const teleported = added(away, new Array(away.length).fill([40, 0, 0]))
  const godot = await playInGodot({ body: path, garments: glbs, rig, takes, fps })
  const meshes = new Map<string, Float32Array[]>()
  const framesOf = (take: number, from = first): number[] => [...takes[take].poses.keys()].slice(from)

  const figuresOf = (part: Part, index: number): Record<string, string> => {
    const matches = matchVertices(part.mesh.positions, godot.rest[index].positions)
    const at = (take: number, frame: number): Float32Array => {
      const all = meshes.get(`${take} ${frame}`) ?? godot.posed(take, frame).map(({ positions }) => positions)
      meshes.set(`${take} ${frame}`, all)
      return part.mesh.positions.map((_, i) => all[index][matches[Math.floor(i / 3)] * 3 + (i % 3)])
    }
    const scene = new PosedScene(body, [part])
    const meter = new FrameMeter(scene, 1)
    const dress = (take: number, frame: number): void => {
      scene.setPose(takes[take].poses[frame])
      scene.cloth.positions.set(at(take, frame))
    }
    const worst = (over: number[], figure: (take: number, frame: number) => number, every = 1): number =>
      Math.max(...over.flatMap((take) => framesOf(take).flatMap((frame) => (frame % every ? [] : figure(take, frame)))))
    const ours = (pose: Pose): Float32Array => new Deformer(rig, pose).part(part)
    const poke = (take: number, frame: number): number => {
      dress(take, frame)
      return meter.measure().total.pokeArea * 1e4
    }
    const swung = (take: number, frame: number): number =>
      farthest([at(take, frame), ours({ ...takes[take].poses[frame], moment: undefined })], [1, -1])
    const hung = [4, 5].map((take) => {
      dress(take, takes[take].poses.length - 1)
      const { positions } = scene.cloth
      return { angles: hangingAngles(part, positions, scene.solid), lowest: boundsOf(positions).min[2] }
    })
    const upright = ({ angles }: { angles: number[] }): string =>
      angles.length === 0
        ? 'none free'
        : `${Math.floor((100 * angles.filter((angle) => angle <= 20).length) / angles.length)}%`
    const after = [at(stopped, fps), at(0, first + fps), at(stopped, fps - 1), at(0, first + fps - 1)]
    const moved = at(teleported, away.length - 1).map((value, i) => value - (i % 3 ? 0 : 40))
    const mm = (metres: number): string => (metres * 1000).toFixed(1)
    return {
      'gap from our simulation in Walk, Jog and Dance, mm': mm(
        worst([1, 2, 3], (take, frame) => farthest([at(take, frame), ours(takes[take].poses[frame])], [1, -1])),
      ),
      'worst frame of Idle, Walk, Jog and Dance, cm²': Math.max(
        worst([0], poke, 10),
        worst([1, 2, 3], poke),
        fps === 60 ? worst([offBeat], poke) : 0,
      ).toFixed(1),
      'swing from hanging still in Walk, Jog and Dance, mm': [1, 2, 3]
        .map((take) => Math.round(1000 * worst([take], swung, fps / 6)))
        .join(', '),
      'free cloth within 20° of vertical in Sitting and Crouch': hung.map(upright).join(', '),
      'lowest cloth in those, mm': mm(Math.min(...hung.map(({ lowest }) => lowest))),
      "jitter in Idle, Sitting and Crouch: a frame's change of travel, mm": mm(
        worst(
          [0, 4, 5],
          (take, frame) =>
            farthest(
              [0, 1, 2].map((back) => at(take, frame - back)),
              [1, -2, 1],
            ),
          5,
        ),
      ),
      'speed left a second after a cut from Jog to Idle, mm/s': mm(fps * farthest(after, [1, -1, -1, 1])),
      'movement from a teleport, mm': mm(farthest([moved, at(0, first + fps + away.length)], [1, -1])),
    }
  }
  const garments = await Promise.all(glbs.map((glb) => readSkinnedGarment(glb, body)))
  return garments.map(({ parts }, index) => figuresOf(parts[0], index))
}

/** The greatest length of a weighted sum of the same vertex in several frames. */
function farthest(frames: Float32Array[], weights: number[]): number {
  let most = 0
  for (let at = 0; at < frames[0].length; at += 3) {
    let square = 0
    for (let axis = at; axis < at + 3; axis++) {
      let sum = 0
      for (let frame = 0; frame < frames.length; frame++) sum += weights[frame] * frames[frame][axis]
      square += sum * sum
    }
    most = Math.max(most, square)
  }
  return Math.sqrt(most)
}

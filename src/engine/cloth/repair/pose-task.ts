/** The part of repair that is done pose by pose, and so can be shared among threads. */
import type { Skin, SkinnedMesh, Wearer } from '../../../shared/model'
import { countUpTo } from '../../core/geometry/join'
import type { Task } from '../../core/threads/task'
import { FrameMeter } from '../../measure/penetration/frame-meter'
import { PosedScene } from '../../measure/penetration/posed-scene'
import { ConstraintCollector, type ConstraintList } from './constraints'
import { PoseProbe, ProbedCloth } from './pose-probe'
import { sideProbe } from './side-probe'
import type { TrainingPose } from './training-poses'

export interface PoseSetup {
  cloth: SkinnedMesh
  edges: Uint32Array
  body: Wearer
  poses: TrainingPose[]
}

/** What a thread is given: the cloth in its current state, and what to measure on it. */
export interface PoseQuestion {
  wanted: 'constraints' | 'poke'
  positions: Float32Array
  skin: Skin
  /** Marks the vertices round the faults that are being mended. Default: all of the cloth. */
  region?: Uint8Array
}

/** What the gate would find in a pose: square metres of poke, and the vertices of the cloth under it. */
export interface PosePoke {
  pose: number
  area: number
  vertices: Set<number>
}

/** Probes or measures the cloth in each pose. An item of the task is a pose's number. */
export const poseTask: Task<PoseSetup, PoseQuestion, ConstraintList | PosePoke> = {
  name: 'pose',
  start({ cloth, edges, body, poses }) {
    const probed = new ProbedCloth({ ...cloth, positions: cloth.positions.slice() }, edges, body)
    const probes: PoseProbe[] = []
    const constraints = new ConstraintCollector()
    const probeSides = sideProbe(probed, constraints)
    const constraintsOf = (pose: number, isMending: boolean): ConstraintList => {
      if (poses[pose].isDeep) probeSides(pose, poses[pose])
      else {
        probes[pose] ??= new PoseProbe(pose, poses[pose], probed)
        probes[pose].collect(constraints, isMending)
      }
      return constraints.takeAll()
    }
    return ({ wanted, positions, skin, region }) => {
      probed.update(positions, skin, region)
      if (wanted === 'constraints') return (pose) => constraintsOf(pose, region !== undefined)
      const scene = new PosedScene(body, [{ mesh: probed.cloth, skin }])
      // The mesh holds the other layers' vertices too.
      const isProbed = Uint8Array.from(probed.within, (reach) => +(reach > 0))
      const meter = new FrameMeter(scene, 0, isProbed)
      const focus = countUpTo(isProbed.length).filter((vertex) => isProbed[vertex])
      return (pose) => {
        scene.setPose(poses[pose].pose, focus)
        const { pokeArea, pokeVertices } = meter.measure().total
        return { pose, area: pokeArea, vertices: pokeVertices }
      }
    }
  },
}

import { useEffect, useMemo, useState } from 'react'
import type { ViewModel } from '../../shared/api/viewport'
import type { Mesh } from '../../shared/model'
import { runsClient, useActivity } from '../state/runs'

interface LiveContent {
  body: ViewModel
  garment: ViewModel
  livePositions: Float32Array
}

/** What the viewport shows while the built-in drape is moving a garment's cloth. */
export function useLiveDrape(configPath: string, body: ViewModel | undefined): LiveContent | undefined {
  const cloth = useMovingCloth(configPath)
  const [indices, length] = [cloth?.indices, cloth?.positions.length ?? 0]
  const garment = useMemo(
    (): ViewModel | undefined =>
      body &&
      indices && { meshes: [{ positions: new Float32Array(length), indices }], materials: [], bounds: body.bounds },
    [length, indices, body],
  )
  return body && garment && cloth && { body, garment, livePositions: cloth.positions }
}

/** `indices` stays the same array until the mesh is refined. */
function useMovingCloth(configPath: string): Mesh | undefined {
  const isRunning = useActivity(configPath) === 'running'
  const [cloth, setCloth] = useState<Mesh>()
  useEffect(() => {
    if (!isRunning) return
    const stop = runsClient.on('events', (events) => {
      const next = events.flatMap((event) => (event.type === 'progress' && event.cloth) || []).at(-1)
      if (next) setCloth((last) => (last && isSameLevel(last, next) ? { ...next, indices: last.indices } : next))
    })
    return () => {
      stop()
      setCloth(undefined)
    }
  }, [isRunning])
  return isRunning ? cloth : undefined
}

function isSameLevel(a: Mesh, b: Mesh): boolean {
  return a.positions.length === b.positions.length && a.indices.length === b.indices.length
}

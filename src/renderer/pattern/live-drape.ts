import { useEffect, useState } from 'react'
import type { Mesh } from '../../shared/model'
import { runsClient, useActivity } from '../state/runs'

/** A garment's cloth while the built-in drape is moving it. `indices` stays the same array until the mesh is refined. */
export function useLiveDrape(configPath: string): Mesh | undefined {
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

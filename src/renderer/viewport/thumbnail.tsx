import { type ReactNode, useEffect, useState } from 'react'
import { useLoaded } from '../api/use-loaded'
import type { GarmentProps } from '../shell/define-plugin'
import { Picture } from '../ui/picture'
import { viewportClient } from './store'

/** A row that is only scrolled past is gone by then, and its picture is never asked for. */
const SETTLE_MS = 150

/** Draws nothing for a garment that has no mesh to show. */
export function Thumbnail({ garment }: GarmentProps): ReactNode {
  const [isSettled, setSettled] = useState(false)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [])
  return isSettled && garment.state !== 'base' && <LoadedThumbnail garment={garment} />
}

function LoadedThumbnail({ garment: { configPath, revision } }: GarmentProps): ReactNode {
  const { value } = useLoaded(() => viewportClient.thumbnail({ configPath }), configPath, revision)
  return value && <Picture bytes={value} alt="" width={36} height={36} />
}

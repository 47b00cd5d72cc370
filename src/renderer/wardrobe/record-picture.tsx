import type { ReactNode } from 'react'
import type { ImageRequest } from '../../shared/wardrobe/requests'
import { useLoaded } from '../api/use-loaded'
import { Picture } from '../ui/picture'
import { wardrobeClient } from './store'

/** A stored picture, by its record's id. The host decides whether it may be shown. */
export function RecordPicture({ alt, ...request }: ImageRequest & { alt: string }): ReactNode {
  const { value, problem } = useLoaded(() => wardrobeClient.image(request), `${request.id} ${request.maxSide}`)
  return (
    <span className="record-picture">
      {value && <Picture bytes={value} alt={alt} />}
      {problem && <span className="muted small">{problem.message}</span>}
    </span>
  )
}

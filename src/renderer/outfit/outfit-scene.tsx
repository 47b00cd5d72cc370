import { Pause, Play } from 'lucide-react'
import { type ReactNode, useEffect, useMemo, useState } from 'react'
import { clipName, distinctNames } from '../../shared/plain-names'
import { useLoaded } from '../api/use-loaded'
import { IconButton } from '../ui/button'
import { Select } from '../ui/fields'
import { Busy, ProblemNotice } from '../ui/states'
import { framing } from '../viewport/orbit'
import { SceneView } from '../viewport/scene-view'
import { outfitClient } from './store'

const REST = ''

interface OutfitSceneProps {
  configPath: string
  paths: string[]
  /** Changes when one of the garments does. */
  revisions: string
}

/** The exported garments on the body, in any clip of the packs. */
export function OutfitScene({ configPath, paths, revisions }: OutfitSceneProps): ReactNode {
  const subject = [configPath, ...paths].join('\n')
  const view = useLoaded(() => outfitClient.view({ configPath, paths }), subject, revisions)
  const [{ clip, frame, isPlaying }, setMotion] = useState({ clip: REST, frame: 0, isPlaying: false })
  const motion = useLoaded(
    async () => (clip === REST ? undefined : outfitClient.clip({ configPath, paths, clip })),
    `${subject}\n${clip}`,
    revisions,
  )
  const frames = motion.value
  useEffect(() => {
    if (!isPlaying || !frames || frames.length < 2) return undefined
    const step = (): void => setMotion((now) => ({ ...now, frame: (now.frame + 1) % frames.length }))
    const timer = setInterval(step, frames[1].seconds * 1000)
    return () => clearInterval(timer)
  }, [isPlaying, frames])
  const { body, garment, clips = [] } = view.value ?? {}
  const place = JSON.stringify(body?.bounds)
  const goal = useMemo(() => (place ? framing(JSON.parse(place)) : undefined), [place])
  const toPlay = clip || (clips.find((name) => /^walk/i.test(name)) ?? clips[0])
  const problem = view.problem ?? motion.problem
  const { matrices, weights } = frames?.[frame] ?? {}
  return (
    <div className="outfit-scene" aria-busy={view.isLoading || motion.isLoading}>
      <div className="view-middle">
        <SceneView content={{ body, garment, matrices, weights }} goal={goal}>
          {() => (
            <>
              <div className="view-notes stack">{problem && <ProblemNotice problem={problem} />}</div>
              {!view.value && !problem && <Busy label="Dressing the body…" />}
            </>
          )}
        </SceneView>
      </div>
      <div className="timeline-controls">
        <IconButton
          icon={isPlaying ? Pause : Play}
          label={isPlaying ? 'Pause the outfit' : 'Play the outfit'}
          isDisabled={!toPlay}
          onPress={() => setMotion({ clip: toPlay, frame, isPlaying: !isPlaying })}
        />
        <Select
          aria-label="Clip of the outfit"
          options={[
            { id: 'rest', label: 'Rest pose' },
            ...[...distinctNames(clips, clipName)].map(([name, label]) => ({ id: `clip:${name}`, label })),
          ]}
          value={clip === REST ? 'rest' : `clip:${clip}`}
          onChange={(id) =>
            setMotion({
              clip: id === 'rest' ? REST : id.slice('clip:'.length),
              frame: 0,
              isPlaying: isPlaying && id !== 'rest',
            })
          }
        />
        <span className="muted small numeric">{frames && frame}</span>
        <input
          type="range"
          aria-label="Frame of the outfit's clip"
          disabled={!frames}
          max={(frames?.length ?? 2) - 1}
          value={frame}
          onChange={({ target }) => setMotion({ clip, frame: target.valueAsNumber, isPlaying: false })}
        />
      </div>
    </div>
  )
}

import { Layers } from 'lucide-react'
import type { ReactNode } from 'react'
import { describePair, type OutfitPiece, type PairFigures } from '../../shared/outfit'
import { useLoaded } from '../api/use-loaded'
import { showPanel } from '../shell/define-plugin'
import { remembered, useRemembered } from '../state/settings'
import { selectGarment, useWorkspace } from '../state/workspace'
import { Button } from '../ui/button'
import { inPlainWords } from '../ui/format'
import { Badge, Busy, EmptyState, ProblemNotice } from '../ui/states'
import { outfitClient, useOutfits } from './store'
import './outfit.css'

/** A table for each body, with a row a top and a column a bottom. */
export default function PairsView(): ReactNode {
  const garments = useWorkspace((state) => state.garments)
  const revisions = [...(garments?.values() ?? [])]
    .map(({ configPath, revision }) => `${configPath} ${revision}`)
    .join()
  const { value: groups, problem } = useLoaded(() => outfitClient.pieces(), 'pieces', revisions)
  if (problem) return <ProblemNotice problem={problem} />
  if (!groups) return <Busy label="Looking for tops and bottoms…" />
  if (groups.length === 0)
    return (
      <EmptyState icon={Layers} title="No top and bottom to pair yet">
        Run a garment for the Body slot and one for the Legs slot, on the same body.
      </EmptyState>
    )
  return (
    <div className="outfit-pairs fill scroll">
      <p className="muted">
        Each exported top over each bottom, at rest and in a sample of the top's clips. Choose a pair to see it move.
      </p>
      {groups.map(({ body, tops, bottoms }) => (
        <table key={tops[0].configPath} className="table" aria-label={`Tops and bottoms on ${body}`}>
          <thead>
            <tr>
              <th>On {body}</th>
              {bottoms.map((bottom) => (
                <th key={bottom.configPath}>{titleOf(bottom)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {tops.map((top) => (
              <tr key={top.configPath}>
                <th scope="row">{titleOf(top)}</th>
                {bottoms.map((bottom) => (
                  <td key={bottom.configPath}>
                    <Pair top={top} bottom={bottom} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      ))}
    </div>
  )
}

const titleOf = ({ name, isStale }: OutfitPiece): string => (isStale ? `${name} (stale)` : name)

/** By the two garments and their files' versions, so that coming back to the view measures nothing again. */
const measured = new Map<string, PairFigures>()
/** Pairs join the engine's queue one at a time, so that leaving the view frees it. */
let queue: Promise<unknown> = Promise.resolve()

function Pair({ top, bottom }: { top: OutfitPiece; bottom: OutfitPiece }): ReactNode {
  const key = [top.configPath, top.version, bottom.configPath, bottom.version].join('\n')
  const measure = async (): Promise<PairFigures | undefined> => {
    if (!measured.has(key) && (remembered('view') ?? 'garments') === 'outfits')
      measured.set(key, await outfitClient.pair({ configPath: top.configPath, innerPath: bottom.configPath }))
    return measured.get(key)
  }
  const { value, problem } = useLoaded(
    () => {
      const turn = measured.has(key) ? measure() : queue.then(measure)
      queue = Promise.allSettled([queue, turn])
      return turn
    },
    key,
    useRemembered('view', 'garments'),
  )
  if (problem) return <span className="muted">{inPlainWords(problem.message)}</span>
  if (!value) return <span className="muted">Checking…</span>
  const open = (): void => {
    useOutfits.setState({ [top.configPath]: { paths: [bottom.configPath, top.configPath] } })
    selectGarment(top.configPath)
    showPanel('outfit')
  }
  const tone = value.failed_frames === 0 ? 'good' : value.rest_cm2 > value.max_cm2 ? 'bad' : 'warn'
  return (
    <Button variant="quiet" onPress={open}>
      <Badge tone={tone}>{describePair(value)}</Badge>
      {top.wornOver.includes(bottom.configPath) && <span className="muted small">fitted over it</span>}
    </Button>
  )
}

import { Pencil, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import type { IslandParts } from '../../shared/api/viewport'
import { valueAt } from '../../shared/config/json'
import { counted } from '../../shared/counted'
import type { Vec3 } from '../../shared/model'
import { useLoaded } from '../api/use-loaded'
import { askNewPart, askRename } from '../config-editor/named-blocks'
import { useConfigEditor } from '../config-editor/store'
import { Button, IconButton } from '../ui/button'
import { applyEdits } from './edits'
import { islandEdits } from './island-edits'
import { cssColor, distinctColor, rampAt } from './ramps'
import type { Colouring } from './scene/protocol'
import { pickIslands, useView, viewportClient } from './store'
import { ToolCard } from './tool-card'

/** The rest, such as a hoodie's stitches, are still there to be clicked. */
const LISTED_ISLANDS = 60
const UNTAKEN: Vec3 = [150, 152, 158]
const WHITE: Vec3 = [255, 255, 255]

interface IslandTool {
  colouring?: Colouring
  pick?(island: number): void
  card?: ReactNode
}

/** Assigning islands to parts by clicking them. `sourceVersion` changes when the source does. */
export function useIslandTool(configPath: string, sourceVersion: string | undefined): IslandTool {
  const tool = useView((view) => (view.tool?.kind === 'islands' ? view.tool : undefined))
  const parts = useConfigEditor((editor) => (tool ? editor.config?.parts : undefined))
  const [hovered, setHovered] = useState<number>()
  const load = async (): Promise<IslandParts | undefined> => parts && viewportClient.islandParts({ configPath, parts })
  const { value, problem } = useLoaded(load, configPath, JSON.stringify([parts, sourceVersion]))
  const owners = useMemo(() => value && ownersOf(value), [value])
  const colouring = useMemo((): Colouring | undefined => {
    const colors = owners?.map(({ color }, island) => (island === hovered ? rampAt([color, WHITE], 0.7) : color))
    return colors && { by: 'island', colors }
  }, [owners, hovered])
  if (!tool) return {}

  const names = Object.keys(value?.parts ?? {})
  const part = names.find((name) => name === tool.part) ?? names[0]
  const pick = (island: number): unknown =>
    parts?.[part] && value && applyEdits(islandEdits(parts, value.parts, part, island))
  const largest = value?.islands.toSorted((a, b) => b.tris - a.tris).slice(0, LISTED_ISLANDS) ?? []
  const card = (
    <ToolCard title="Assign islands" parts={names} part={part} problem={problem}>
      <div className="row">
        <Button icon={Plus} className="grow" onPress={() => askNewPart(pickIslands)}>
          New part…
        </Button>
        <IconButton
          icon={Pencil}
          label="Rename the part"
          isDisabled={!part || isInherited(part)}
          onPress={() => askRename(['parts', part], pickIslands)}
        />
        <IconButton
          icon={Trash2}
          label="Remove the part"
          isDisabled={Object.keys(parts ?? {}).length < 2 || !part}
          onPress={() => applyEdits([{ path: ['parts', part], value: undefined }])}
        />
      </div>
      <p className="muted small">Click an island to give it to {part ?? 'a part'}, and again to take it away.</p>
      <ul aria-label="Islands">
        {largest
          .sort((a, b) => a.index - b.index)
          .map(({ index, tris, groups }) => (
            <li key={index} title={[counted(tris, 'triangle'), ...groups].join(', ')}>
              <button
                type="button"
                className="island-row row"
                aria-pressed={owners?.[index].part === part}
                onClick={() => pick(index)}
                onPointerEnter={() => setHovered(index)}
                onPointerLeave={() => setHovered(undefined)}
              >
                <i className="swatch" style={{ background: cssColor(owners?.[index].color ?? UNTAKEN) }} />
                <span className="numeric">{index}</span>
                <span className="grow ellipsis muted">{groups[0]}</span>
                <span className="ellipsis">{owners?.[index].part ?? 'left out'}</span>
              </button>
            </li>
          ))}
      </ul>
    </ToolCard>
  )
  return { colouring, pick, card }
}

const isInherited = (part: string): boolean =>
  valueAt(useConfigEditor.getState().layers?.inherited, ['parts', part]) !== undefined

/** Each part has a colour, in which its islands differ by their shade. */
function ownersOf({ islands, parts }: IslandParts): { part?: string; color: Vec3 }[] {
  const owners: { part?: string; color: Vec3 }[] = islands.map(() => ({ color: UNTAKEN }))
  for (const [order, [part, taken]] of Object.entries(parts).entries()) {
    for (const island of taken)
      owners[island] = { part, color: rampAt([distinctColor(order + 1), WHITE], (island % 4) * 0.11) }
  }
  return owners
}

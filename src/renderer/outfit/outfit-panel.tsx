import { ArrowUp, FilePlus, Layers, Play, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { sameJson } from '../../shared/config/json'
import { useAction } from '../api/use-action'
import { useLoaded } from '../api/use-loaded'
import type { GarmentProps } from '../shell/define-plugin'
import { useRemembered } from '../state/settings'
import { shellClient, useWorkspace } from '../state/workspace'
import { Button, IconButton } from '../ui/button'
import { Select } from '../ui/fields'
import { fileName } from '../ui/format'
import { Busy, EmptyState, Notice, ProblemNotice } from '../ui/states'
import { OutfitResults } from './outfit-results'
import { OutfitScene } from './outfit-scene'
import { type OutfitChoice, outfitClient, useOutfits, wearOver } from './store'
import './outfit.css'

export function OutfitPanel({ garment }: GarmentProps): ReactNode {
  const { configPath } = garment
  const garments = useWorkspace((state) => state.garments)
  const isOnShow = useRemembered<string>('tab:center', '') === 'outfit'
  const inner = useLoaded(() => outfitClient.inner({ configPath }), configPath, garment.revision).value
  const { paths, checked } = useOutfits((outfits) => outfits[configPath]) ?? { paths: [...(inner ?? []), configPath] }
  const entryOf = (path: string) => garments?.get(path)
  const nameOf = (path: string): string => entryOf(path)?.name ?? fileName(path)
  const revisions = [garment, ...paths.map(entryOf)].map((entry) => entry?.revision).join()
  const shown = checked && sameJson(checked.paths, paths) ? checked : undefined
  const change = (changes: Partial<OutfitChoice>): void =>
    useOutfits.setState((outfits) => ({ [configPath]: { ...(outfits[configPath] ?? { paths }), ...changes } }))
  const add = (path?: string): void => {
    if (path && !paths.includes(path)) change({ paths: [...paths, path] })
  }
  const pick = useAction(async () =>
    add(await shellClient.pick({ kind: 'file', title: 'Add a skinned garment', extensions: ['glb', 'gltf'] })),
  )
  const check = useAction(async () =>
    change({ checked: { paths, revisions, result: await outfitClient.check({ configPath, paths }) } }),
  )
  const fit = useAction(wearOver)
  const fitOver = (outer: number, under: number): (() => void) | undefined =>
    entryOf(paths[outer]) && entryOf(paths[under]) && (() => fit.start(paths[outer], paths[under]))
  const others = [...(garments?.values() ?? [])].filter(
    (entry) => !['base', 'broken'].includes(entry.state) && !paths.includes(entry.configPath),
  )
  const problem = pick.problem ?? check.problem ?? fit.problem

  return (
    <div className="outfit-tab fill">
      {isOnShow && inner && paths.length > 0 && <OutfitScene {...{ configPath, paths, revisions }} />}
      <div className="outfit scroll">
        <section className="stack" aria-label="Layers">
          <strong>Layers, from the skin outward</strong>
          <ol className="outfit-layers">
            {paths.map((path, index) => (
              <li key={path} className="row">
                <span className="muted">{index + 1}</span>
                <span className="grow ellipsis">{nameOf(path)}</span>
                <IconButton
                  icon={ArrowUp}
                  label={`Move ${nameOf(path)} inward`}
                  isDisabled={index === 0}
                  onPress={() => change({ paths: paths.toSpliced(index - 1, 2, path, paths[index - 1]) })}
                />
                <IconButton
                  icon={X}
                  label={`Take off ${nameOf(path)}`}
                  onPress={() => change({ paths: paths.toSpliced(index, 1) })}
                />
              </li>
            ))}
          </ol>
          <div className="row wrap outfit-actions">
            <Select
              label="Add a garment"
              placeholder={others.length > 0 ? 'Choose…' : 'None left'}
              value={undefined}
              isDisabled={others.length === 0}
              options={others.map((entry) => ({ id: entry.configPath, label: entry.name }))}
              onChange={add}
            />
            <Button icon={FilePlus} onPress={() => pick.start()}>
              Add a GLB…
            </Button>
            <Button
              variant="primary"
              icon={Play}
              isDisabled={paths.length === 0}
              isPending={check.isPending}
              onPress={() => check.start()}
            >
              Check outfit
            </Button>
          </div>
        </section>
        {problem && <ProblemNotice problem={problem} />}
        {check.isPending && <Busy label="Sweeping the poses…" />}
        {!check.isPending && shown && shown.revisions !== revisions && (
          <Notice tone="warn">A garment has changed since this check, so the result may be out of date.</Notice>
        )}
        {!check.isPending && shown && <OutfitResults {...shown.result} fitOver={fitOver} isFitting={fit.isPending} />}
        {!check.isPending && !problem && !shown && (
          <EmptyState icon={Layers} title="See whether garments clip through each other">
            The check uses the exported GLBs, with the body, clips and limits of {garment.name}.
          </EmptyState>
        )}
      </div>
    </div>
  )
}

import { ArrowUp, FilePlus, Layers, Play, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { type OutfitResult, outfitApi } from '../../shared/api/outfit'
import { sameJson } from '../../shared/config/json'
import { clientOf } from '../api/client'
import { useAction } from '../api/use-action'
import type { GarmentProps } from '../shell/define-plugin'
import { shellClient, useWorkspace } from '../state/workspace'
import { Button, IconButton } from '../ui/button'
import { Select } from '../ui/fields'
import { fileName } from '../ui/format'
import { Busy, EmptyState, Notice, ProblemNotice } from '../ui/states'
import { OutfitResults } from './outfit-results'
import './outfit.css'

const outfitClient = clientOf(outfitApi)

interface Outfit {
  /** Configs and GLBs, innermost first. */
  paths: string[]
  /** The last result, with the layers that it was of and their revisions. */
  checked?: { paths: string[]; revisions: string; result: OutfitResult }
}

/** Each garment's outfit, by its config, for as long as the window is open. */
const useOutfits = create<Record<string, Outfit>>(() => ({}))

export function OutfitPanel({ garment }: GarmentProps): ReactNode {
  const { configPath } = garment
  const garments = useWorkspace((state) => state.garments)
  const { paths, checked } = useOutfits((outfits) => outfits[configPath]) ?? { paths: [configPath] }
  const entryOf = (path: string) => garments?.get(path)
  const nameOf = (path: string): string => entryOf(path)?.name ?? fileName(path)
  const revisions = [garment, ...paths.map(entryOf)].map((entry) => entry?.revision).join()
  const shown = checked && sameJson(checked.paths, paths) ? checked : undefined
  const change = (changes: Partial<Outfit>): void =>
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
  const others = [...(garments?.values() ?? [])].filter(
    (entry) => !['base', 'broken'].includes(entry.state) && !paths.includes(entry.configPath),
  )
  const problem = pick.problem ?? check.problem

  return (
    <div className="outfit fill scroll">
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
      {!check.isPending && shown && <OutfitResults {...shown.result} />}
      {!check.isPending && !problem && !shown && (
        <EmptyState icon={Layers} title="See whether garments clip through each other">
          The check uses the exported GLBs, with the body, clips and limits of {garment.name}.
        </EmptyState>
      )}
    </div>
  )
}

import { CircleCheck, Footprints, type LucideIcon, PersonStanding, Scissors, Shirt } from 'lucide-react'
import { type DragEvent, type ReactNode, useState } from 'react'
import { BODY_EXTENSIONS, PACK_EXTENSIONS } from '../../shared/api/new-garment'
import { hasExtension } from '../../shared/api/shell'
import type { StockKind } from '../../shared/api/stock'
import { InputError } from '../../shared/errors'
import { useAction } from '../api/use-action'
import { useLoaded } from '../api/use-loaded'
import { runCommand } from '../shell/commands'
import { shellClient } from '../state/workspace'
import { Button } from '../ui/button'
import { ProblemNotice } from '../ui/states'
import { addToStock, pathOfDropped, stockClient, useStockRevision } from './dropped'

const STOCK = {
  body: {
    icon: PersonStanding,
    title: 'Drop your character',
    help: 'The skinned body that wears the clothes, as your game has it.',
    extensions: BODY_EXTENSIONS,
  },
  clips: {
    icon: Footprints,
    title: 'Drop its clips',
    help: 'Its walks, runs and crouches. Without them, clothes are checked only in a few extreme poses.',
    extensions: PACK_EXTENSIONS,
  },
}

/** What a workspace without garments asks for, in order. */
export function FirstSteps(): ReactNode {
  const stock = useLoaded(() => stockClient.list(), 'stock', useStockRevision()).value
  if (!stock) return null
  return (
    <div className="first-steps scroll">
      <h1>Three things make a first garment</h1>
      <ol>
        <StockStep kind="body" names={stock.body} isNext={stock.body.length === 0} />
        <StockStep kind="clips" names={stock.clips} isNext={stock.body.length > 0 && stock.clips.length === 0} />
        <li className="stack" aria-label="Drop a garment">
          <Heading icon={Shirt} title="Drop a garment" />
          <p className="muted grow">
            An OBJ, glTF or GLB, as Marvelous Designer exports it. Its units, parts and checks are worked out for you.
          </p>
          <Button
            variant={stock.body.length > 0 && stock.clips.length > 0 ? 'primary' : 'normal'}
            onPress={() => runCommand('garment.new')}
          >
            Choose a mesh…
          </Button>
          <Button icon={Scissors} onPress={() => runCommand('pattern.new')}>
            Start from a pattern…
          </Button>
        </li>
      </ol>
      <p className="muted">The character and its clips are copied into the workspace.</p>
    </div>
  )
}

function Heading({ icon: Icon, title }: { icon: LucideIcon; title: string }): ReactNode {
  return (
    <>
      <Icon />
      <strong>{title}</strong>
    </>
  )
}

function StockStep({ kind, names, isNext }: { kind: StockKind; names: string[]; isNext: boolean }): ReactNode {
  const { icon, title, help, extensions } = STOCK[kind]
  const [isOver, setOver] = useState(false)
  const revision = useStockRevision()
  const [triedAt, setTriedAt] = useState(revision)
  // A refusal stands only until something else is added.
  const add = useAction((dropped?: File[]) => bringIn(dropped).finally(() => setTriedAt(useStockRevision.getState())))
  async function bringIn(dropped?: File[]): Promise<void> {
    if (!dropped) {
      const path = await shellClient.pick({ kind: 'file', title: title.replace('Drop', 'Choose'), extensions })
      if (path) await addToStock(path, kind)
      return
    }
    const files = dropped.filter((file) => hasExtension(file.name, extensions))
    const others = dropped.filter((file) => !files.includes(file))
    if (files.length === 0)
      throw new InputError({ file: dropped[0]?.name, message: `It is not one of .${extensions.join(', .')}.` })
    for (const file of files) await addToStock(await pathOfDropped(file, others), kind)
  }
  function take(event: DragEvent): void {
    event.preventDefault()
    setOver(event.type === 'dragover')
    if (event.type === 'drop') add.start([...event.dataTransfer.files])
  }
  return (
    <li
      className="stack"
      aria-label={title}
      data-over={isOver || undefined}
      onDragOver={take}
      onDragLeave={take}
      onDrop={take}
    >
      <Heading icon={icon} title={title} />
      <p className="muted grow">{help}</p>
      {names.map((name) => (
        <p key={name} className="row" data-tone="good">
          <CircleCheck className="toned" />
          <span className="ellipsis">{name}</span>
        </p>
      ))}
      {add.problem && triedAt === revision && <ProblemNotice problem={add.problem} />}
      <Button variant={isNext ? 'primary' : 'normal'} isPending={add.isPending} onPress={() => add.start()}>
        {names.length > 0 ? 'Add another…' : 'Choose a file…'}
      </Button>
    </li>
  )
}

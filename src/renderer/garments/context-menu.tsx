import { type MouseEvent, type ReactNode, useState } from 'react'
import { Button } from 'react-aria-components'
import { CommandMenu } from '../shell/command-menu'
import { selectGarment, useWorkspace } from '../state/workspace'

/** Opens the garment's commands on a right click, or on the keyboard's menu key, on any row inside it. */
export function GarmentContextMenu({ children }: { children: ReactNode }): ReactNode {
  const [place, setPlace] = useState<{ left: number; top: number }>()
  function open(event: MouseEvent): void {
    const configPath = (event.target as Element).closest<HTMLElement>('.garment-row')?.dataset.key
    if (!configPath) return
    event.preventDefault()
    const { selection } = useWorkspace.getState()
    selectGarment(configPath, selection.includes(configPath) ? selection : undefined)
    setPlace({ left: event.clientX, top: event.clientY })
  }
  return (
    <div className="fill" onContextMenuCapture={open}>
      {children}
      {place && (
        <CommandMenu menus={['Garment', 'Run']} isOpen onOpenChange={() => setPlace(undefined)}>
          <Button aria-label="Garment actions" className="pointer-anchor" style={place} excludeFromTabOrder />
        </CommandMenu>
      )}
    </div>
  )
}

import { X } from 'lucide-react'
import { type ReactNode, Suspense } from 'react'
import * as Aria from 'react-aria-components'
import { create } from 'zustand'
import { useAction } from '../api/use-action'
import { Button } from './button'
import { Boundary, ProblemNotice } from './states'
import './dialog.css'

interface DialogProps {
  title: string
  width?: number
  onClose(): void
  /** The main button, which Enter also presses. The dialog closes when `run` succeeds, and shows why if it fails. */
  action?: { label: string; run(): unknown; isDisabled?: boolean; isDanger?: boolean }
  /** Further buttons, at the left. */
  buttons?: ReactNode
  children: ReactNode
}

export function Dialog({ title, width = 440, onClose, action, buttons, children }: DialogProps): ReactNode {
  const submit = useAction(async () => {
    await action?.run()
    onClose()
  })
  return (
    <Aria.ModalOverlay isOpen className="dialog-backdrop" onOpenChange={onClose} isDismissable={!action}>
      <Aria.Modal className="dialog-frame" style={{ width }}>
        <Aria.Dialog className="dialog">
          <form
            className="fill"
            onSubmit={(event) => {
              event.preventDefault()
              if (action && !action.isDisabled && !submit.isPending) submit.start()
            }}
          >
            <div className="dialog-title row">
              <Aria.Heading slot="title" className="grow ellipsis">
                {title}
              </Aria.Heading>
              <Button variant="quiet" className="icon-button" icon={X} aria-label="Close" onPress={onClose} />
            </div>
            <div className="dialog-body stack scroll" tabIndex={action ? undefined : 0}>
              <Boundary name={title}>{children}</Boundary>
              {submit.problem && <ProblemNotice problem={submit.problem} />}
            </div>
            {action && (
              <div className="dialog-buttons row">
                <div className="row grow">{buttons}</div>
                <Button onPress={onClose}>Cancel</Button>
                <Button
                  type="submit"
                  variant={action.isDanger ? 'danger' : 'primary'}
                  isDisabled={action.isDisabled}
                  isPending={submit.isPending}
                >
                  {action.label}
                </Button>
              </div>
            )}
          </form>
        </Aria.Dialog>
      </Aria.Modal>
    </Aria.ModalOverlay>
  )
}

const useDialogs = create<{ open: { id: number; element: ReactNode }[] }>(() => ({ open: [] }))
let dialogCount = 0

/** Opens a dialog from anywhere: `showDialog((close) => <Dialog onClose={close} … />)`. */
export function showDialog(render: (close: () => void) => ReactNode): void {
  const id = dialogCount++
  const close = (): void => useDialogs.setState(({ open }) => ({ open: open.filter((dialog) => dialog.id !== id) }))
  useDialogs.setState(({ open }) => ({ open: [...open, { id, element: render(close) }] }))
}

export function isDialogOpen(): boolean {
  return document.querySelector('.dialog-backdrop') !== null
}

export function OpenDialogs(): ReactNode {
  return useDialogs((state) => state.open).map(({ id, element }) => <Suspense key={id}>{element}</Suspense>)
}

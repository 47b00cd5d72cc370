import type { ScriptQuestion } from '../../shared/api/studio'
import { definePlugin } from '../shell/define-plugin'
import { Dialog, showDialog } from '../ui/dialog'
import { studioClient } from './client'

let closeQuestion: (() => void) | undefined

function showQuestion(question: ScriptQuestion | null | undefined): void {
  closeQuestion?.()
  closeQuestion = undefined
  if (!question) return
  const { folder, scripts } = question
  const answer = (isAllowed: boolean): Promise<void> => studioClient.answer({ isAllowed })
  const inFolder = (path: string): string => path.replace(`${folder}/`, '').replace(`${folder}\\`, '')
  showDialog((close) => {
    closeQuestion = close
    // The host closes it once it has an answer.
    const decline = (): void => void (closeQuestion === close && answer(false))
    return (
      <Dialog
        title="Run this folder's scripts?"
        width={500}
        onClose={decline}
        action={{ label: 'Allow and run', run: () => answer(true) }}
      >
        <p>
          This run starts scripts that came with the folder. They can do anything that you can do on this computer, so
          allow them only if you know who wrote them.
        </p>
        <dl className="facts selectable">
          <dt>Folder</dt>
          <dd className="mono">{folder}</dd>
          <dt>Scripts</dt>
          <dd className="mono">
            {scripts.map((script) => (
              <div key={script}>{inFolder(script)}</div>
            ))}
          </dd>
        </dl>
        <p className="muted">You are asked once for this folder.</p>
      </Dialog>
    )
  })
}

export default definePlugin({
  start() {
    studioClient.on('question', showQuestion)
    void studioClient.question().then((question) => question && showQuestion(question))
  },
})

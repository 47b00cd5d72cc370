import type { ReactNode } from 'react'
import { comparisonNotes, comparisonRows, type EngineComparison } from '../../shared/engine-comparison'
import { InputError } from '../../shared/errors'
import { frameName } from '../../shared/plain-names'
import { save, setValue, useConfigEditor } from '../config-editor/store'
import { showPanel } from '../shell/define-plugin'
import { Dialog } from '../ui/dialog'
import { Picture } from '../ui/picture'
import { Notice, ProblemNotice } from '../ui/states'
import './studio.css'

interface ComparisonProps {
  configPath: string
  name: string
  comparison: EngineComparison
  onClose(): void
}

/** The config's editor then marks any key that the built-in engine refuses. Undo there switches back. */
async function switchEngine(configPath: string): Promise<void> {
  if (useConfigEditor.getState().configPath !== configPath)
    throw new InputError({ message: 'Another garment is selected now.', fix: 'Select this one, and compare again.' })
  setValue(['engine'], 'builtin')
  showPanel('config')
  await save()
}

export function ComparisonDialog({ configPath, name, comparison, onClose }: ComparisonProps): ReactNode {
  const { studio, builtin, frame } = comparison
  const notes = comparisonNotes(comparison)
  const texts = (needsWork: boolean): string[] =>
    notes.filter((note) => note.needsWork === needsWork).map(({ text }) => text)
  const sides = Object.entries({ "Studio's scripts": studio, 'Built-in': builtin })
  const action = {
    label: 'Switch to built-in',
    isDisabled: Boolean(builtin.problem),
    run: () => switchEngine(configPath),
  }
  return (
    <Dialog title={`${name} in both engines`} width={760} onClose={onClose} action={action}>
      {builtin.problem && <ProblemNotice title="The built-in engine could not make it" problem={builtin.problem} />}
      <table className="table engine-comparison selectable">
        <thead>
          <tr>
            <td />
            {sides.map(([title]) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr>
            <th scope="row">{frame && frameName(frame)}</th>
            {sides.map(([title, { exported }]) => (
              <td key={title}>
                {exported && <Picture bytes={exported.picture} alt={`${title}: ${name} on the body`} />}
              </td>
            ))}
          </tr>
          {comparisonRows(comparison).map((row) => (
            <tr key={row.label}>
              <th scope="row">{row.label}</th>
              <td>{row.studio}</td>
              <td>{row.builtin}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="muted">
        {['Both are measured by the built-in check of fit in motion, in the same poses.', ...texts(false)].join(' ')}
      </p>
      {texts(true).map((text) => (
        <Notice key={text} tone="warn">
          {text}
        </Notice>
      ))}
    </Dialog>
  )
}

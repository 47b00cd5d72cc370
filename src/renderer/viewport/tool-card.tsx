import type { ReactNode } from 'react'
import type { Problem } from '../../shared/errors'
import { Button } from '../ui/button'
import { Select } from '../ui/fields'
import { ProblemNotice } from '../ui/states'
import { useView } from './store'

interface ToolCardProps {
  title: string
  parts: string[]
  part?: string
  problem?: Problem
  children: ReactNode
}

/** The controls of a 3D editing tool, beside the view. */
export function ToolCard({ title, parts, part, problem, children }: ToolCardProps): ReactNode {
  return (
    <section className="view-tool stack" aria-label={title}>
      <div className="row">
        <strong className="grow">{title}</strong>
        <Button onPress={() => useView.setState({ tool: undefined })}>Done</Button>
      </div>
      <Select
        aria-label="Part"
        options={parts.map((name) => ({ id: name, label: name }))}
        value={part}
        onChange={(chosen) => useView.setState(({ tool }) => ({ tool: tool && { ...tool, part: chosen } }))}
      />
      {problem ? <ProblemNotice problem={problem} /> : children}
    </section>
  )
}

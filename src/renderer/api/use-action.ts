import { useState } from 'react'
import { type Problem, toProblem } from '../../shared/errors'

interface Action<Args extends unknown[]> {
  start(...args: Args): void
  isPending: boolean
  /** What went wrong the last time, to be shown in place. */
  problem?: Problem
}

/** Follows something that the user asked for, such as a dialog's main button. */
export function useAction<Args extends unknown[]>(act: (...args: Args) => Promise<unknown>): Action<Args> {
  const [state, setState] = useState<Omit<Action<Args>, 'start'>>({ isPending: false })
  function start(...args: Args): void {
    setState({ isPending: true })
    act(...args).then(
      () => setState({ isPending: false }),
      (error) => setState({ isPending: false, problem: toProblem(error) }),
    )
  }
  return { ...state, start }
}

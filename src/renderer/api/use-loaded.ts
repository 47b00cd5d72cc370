import { useEffect, useEffectEvent, useState } from 'react'
import { type Problem, toProblem } from '../../shared/errors'

export interface Loaded<Value> {
  value?: Value
  problem?: Problem
  isLoading: boolean
}

/**
 * Loads from the host whenever `subject` or `revision` changes, and drops answers that come too late.
 * While a new revision loads, the old value stays on show; one of another subject never does.
 */
export function useLoaded<Value>(load: () => Promise<Value>, subject: string, revision: unknown = 0): Loaded<Value> {
  const [answer, setAnswer] = useState<{ subject: string; revision: unknown; value?: Value; problem?: Problem }>()
  const start = useEffectEvent(load)
  useEffect(() => {
    let isWanted = true
    start().then(
      (value) => isWanted && setAnswer({ subject, revision, value }),
      (error) => isWanted && setAnswer({ subject, revision, problem: toProblem(error) }),
    )
    return () => {
      isWanted = false
    }
  }, [subject, revision])
  if (answer?.subject !== subject) return { isLoading: true }
  return { value: answer.value, problem: answer.problem, isLoading: answer.revision !== revision }
}

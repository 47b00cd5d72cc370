import type { LogLevel, LogLine } from '../../shared/events'
import type { StageId } from '../../shared/reports'
import { STEPS } from '../../shared/steps'

const LEVELS: LogLevel[] = ['debug', 'info', 'warn', 'error']

export interface LogFilter {
  /** A stage's lines include its gate's. */
  stage: StageId | 'all'
  /** The least serious level to show. */
  level: LogLevel
  text: string
}

/** Follows a log that only grows. Each call looks at the new lines alone, and gives all matches so far. */
export function followLog(log: LogLine[], { stage, level, text }: LogFilter): () => LogLine[] {
  const levels = new Set(LEVELS.slice(LEVELS.indexOf(level)))
  const steps = new Set<string | undefined>(STEPS.filter((step) => step.stage === stage).map((step) => step.id))
  const wanted = text.toLowerCase()
  const matches: LogLine[] = []
  let next = 0
  return () => {
    for (; next < log.length; next++) {
      const line = log[next]
      if (!levels.has(line.level) || (stage !== 'all' && !steps.has(line.step))) continue
      if (!wanted || line.message.toLowerCase().includes(wanted)) matches.push(line)
    }
    return matches
  }
}

import { formatPath, isObject, type Json, type KeyPath } from './config/json'
import type { StepId, StepResult } from './events'
import type { PastRun } from './history'
import { figuresOf } from './qc-figures'
import type { GateFailure, GateId, GateReport } from './reports'

export interface Change<T> {
  before?: T
  after?: T
}

export interface GateComparison {
  gate: GateId
  figures: (Change<string> & { label: string })[]
  /** The failures that only one of the two runs has. Both lists are empty unless the gate ran in both. */
  appeared: GateFailure[]
  gone: GateFailure[]
}

export interface RunComparison {
  /** Each step that either run reached. */
  steps: (Change<StepResult> & { id: StepId })[]
  gates: GateComparison[]
  /** The keys of the resolved config that differ. */
  settings: (Change<Json> & { key: string; path: KeyPath })[]
}

export function compareRuns(before: PastRun, after: PastRun): RunComparison {
  const steps = paired(before.summary.steps, after.summary.steps, (step) => step.id)
  const [{ _resolved: _first, ...earlier }, { _resolved: _second, ...later }] = [before.resolved, after.resolved]
  return {
    steps: steps
      .filter((pair) => [pair.before, pair.after].some((step) => step && step.state !== 'not-run'))
      .map(({ key, ...pair }) => ({ id: key, ...pair })),
    gates: paired(before.reports, after.reports, (report) => report.gate).map(compareGate),
    settings: differences(earlier, later, []),
  }
}

function paired<T, Key>(before: T[], after: T[], keyOf: (item: T) => Key): (Change<T> & { key: Key })[] {
  const [earlier, later] = [before, after].map((items) => new Map(items.map((item) => [keyOf(item), item])))
  const keys = new Set([...earlier.keys(), ...later.keys()])
  return [...keys].map((key) => ({ key, before: earlier.get(key), after: later.get(key) }))
}

function compareGate({ key, before, after }: Change<GateReport> & { key: GateId }): GateComparison {
  const figures = paired(before ? figuresOf(before) : [], after ? figuresOf(after) : [], ({ label }) => label)
  const identity = ({ part, frame, rule, detail }: GateFailure): string => JSON.stringify([part, frame, rule ?? detail])
  const failures = before && after ? paired(before.failures, after.failures, identity) : []
  return {
    gate: key,
    figures: figures.map((pair) => ({ label: pair.key, before: pair.before?.value, after: pair.after?.value })),
    appeared: failures.flatMap((pair) => (pair.after && !pair.before ? [pair.after] : [])),
    gone: failures.flatMap((pair) => (pair.before && !pair.after ? [pair.before] : [])),
  }
}

function differences(before: Json | undefined, after: Json | undefined, path: KeyPath): RunComparison['settings'] {
  if (isObject(before) && isObject(after))
    return Object.keys({ ...before, ...after }).flatMap((key) => differences(before[key], after[key], [...path, key]))
  return JSON.stringify(before) === JSON.stringify(after) ? [] : [{ key: formatPath(path), path, before, after }]
}

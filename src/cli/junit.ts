import { describeProblem } from '../shared/errors'
import type { StepResult } from '../shared/events'
import { stepLabel } from '../shared/steps'
import { failureText } from './print'
import type { GarmentResult } from './run-many'

interface TestCase {
  name: string
  ms: number
  outcome?: { tag: 'failure' | 'error' | 'skipped'; message: string; body?: string }
}

/** XML 1.0 cannot hold most control characters in any form. */
const xml = (text: string): string =>
  text
    .replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`)

const seconds = (ms: number): string => (ms / 1000).toFixed(3)

function outcomeOf(step: StepResult, { reports }: GarmentResult): TestCase['outcome'] {
  if (step.state === 'passed') return undefined
  if (step.problem) return { tag: 'error', message: describeProblem(step.problem) }
  if (step.state === 'cancelled') return { tag: 'error', message: 'The run was cancelled.' }
  if (step.state !== 'failed') return { tag: 'skipped', message: `${step.state}: ${step.reason}` }
  const failures = reports.find((report) => report.gate === step.id)?.failures.map(failureText) ?? []
  return { tag: 'failure', message: failures[0] ?? 'The gate failed.', body: failures.join('\n') }
}

function casesOf(result: GarmentResult): TestCase[] {
  const { steps, problem, status } = result.summary
  const cases = steps
    .filter((step) => step.state !== 'not-run')
    .map((step): TestCase => ({ name: stepLabel(step.id), ms: step.ms ?? 0, outcome: outcomeOf(step, result) }))
  const isUnexplained = (problem || status === 'cancelled') && !cases.some(({ outcome }) => outcome?.tag === 'error')
  const message = problem ? describeProblem(problem) : 'The run was cancelled.'
  return isUnexplained ? [...cases, { name: 'run', ms: 0, outcome: { tag: 'error', message } }] : cases
}

function counts(cases: TestCase[]): string {
  const count = (tag: string): number => cases.filter(({ outcome }) => outcome?.tag === tag).length
  return `tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}"`
}

function caseXml(garment: string, { name, ms, outcome }: TestCase): string {
  const open = `    <testcase classname="${xml(garment)}" name="${name}" time="${seconds(ms)}"`
  if (!outcome) return `${open}/>`
  const { tag, message, body = message } = outcome
  return `${open}><${tag} message="${xml(message)}">${xml(body)}</${tag}></testcase>`
}

/** A suite for each garment, and a test case for each of its stages and gates. */
export function junitReport(results: GarmentResult[]): string {
  const suites = results.flatMap((result) => {
    const { name, ms, startedAt } = result.summary
    const cases = casesOf(result)
    return [
      `  <testsuite name="${xml(name)}" ${counts(cases)} time="${seconds(ms)}" timestamp="${startedAt.slice(0, 19)}">`,
      ...cases.map((testCase) => caseXml(name, testCase)),
      '  </testsuite>',
    ]
  })
  const head = `<testsuites name="garment" ${counts(results.flatMap(casesOf))}>`
  return ['<?xml version="1.0" encoding="UTF-8"?>', head, ...suites, '</testsuites>', ''].join('\n')
}

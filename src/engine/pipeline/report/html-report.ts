import type { Census } from '../../../shared/census'
import type { Config } from '../../../shared/config/schema'
import { duration } from '../../../shared/duration'
import { describeProblem } from '../../../shared/errors'
import type { RunStatus, RunSummary, StepResult, StepState } from '../../../shared/events'
import { STEP_NAMES } from '../../../shared/plain-names'
import type { GateReport } from '../../../shared/reports'
import { stepLabel } from '../../../shared/steps'
import { gateSection } from './gate-section'
import { Html, html, notes, picture, table } from './html'
import { REPORT_STYLE } from './report-style'

export interface ReportInput {
  summary: RunSummary
  reports: GateReport[]
  census?: Census
  /** The garment's config, which lets advice name the exact setting to change. */
  config?: Config
  /** Takes a path under `work/<name>/`. A picture that cannot be read is left out. */
  readArtifact(path: string): Promise<Uint8Array | undefined>
}

/** At most this many islands are listed, or thousands of stitches would bury the report. `census.json` has them all. */
const LISTED_ISLANDS = 100
const LONGEST_TIME_BAR_PX = 160

/** One page that needs no other file, runs no script and follows the reader's light or dark setting. */
export async function htmlReport({ summary, reports, census, config, readArtifact }: ReportInput): Promise<string> {
  const paths = [...reports.flatMap((report) => report.artifacts), census?.picture ?? '']
  const pictures = new Map<string, Uint8Array | undefined>()
  await Promise.all(
    paths
      .filter((path) => /\.(png|jpe?g)$/i.test(path))
      .map(async (path) => pictures.set(path, await readArtifact(path).catch(() => undefined))),
  )
  const gates = reports
    .toSorted((a, b) => Number(a.pass) - Number(b.pass))
    .map((report) => {
      const waived = summary.steps.find((step) => step.id === report.gate && step.state === 'waived')
      const state = report.pass ? 'passed' : waived ? 'waived' : 'failed'
      return gateSection(report, { pictures, badge: badge(state), waiver: waived?.reason, config })
    })
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${summary.name}: ${summary.status}</title>
<style>${new Html(REPORT_STYLE)}</style>
</head>
<body><main>
${header(summary, reports)}
${gates}
${stepsSection(summary)}
${census && censusSection(census, pictures.get(census.picture ?? ''))}
</main></body>
</html>
`.text
}

function badge(state: StepState | RunStatus): Html {
  return html`<span class="badge ${state}">${state.replace('-', ' ')}</span>`
}

function header(summary: RunSummary, reports: GateReport[]): Html {
  const { name, status, qc, startedAt, ms, outputs, withheld, reminder } = summary
  return html`<header class="${status}">
    <h1>${name} ${badge(status)} ${qc && html`<span class="badge" style="--tone:var(--accent)">${qc.mode} QC</span>`}</h1>
    <p class="verdict">${verdict(summary, reports)}</p>
    <p class="quiet">${startedAt.slice(0, 16).replace('T', ' ')} UTC · ${duration(ms)} · ${summary.configPath}</p>
    ${outputs.map((path) => html`<p>${withheld ? 'Not exported:' : 'Exported'} <code>${path}</code></p>`)}
    ${notes([...summary.warnings, ...[withheld, reminder].filter((note) => note !== undefined)])}
  </header>`
}

function verdict({ status, problem, clipCoverage, unchecked = [] }: RunSummary, reports: GateReport[]): Html {
  if (problem) return html`The run could not finish. ${describeProblem(problem)}`
  if (status === 'cancelled') return html`The run was cancelled.`
  const failed = reports
    .filter((report) => !report.pass)
    .map(({ gate }, i) => html`${i > 0 && ', '}<a href="#${gate}">${STEP_NAMES[gate]}</a>`)
  if (failed.length > 0) return html`${status === 'waived' ? 'Accepted with a reason' : 'Failed'}: ${failed}.`
  if (reports.length === 0) return html`No gate ran, so nothing was checked.`
  const moved = reports.some((report) => report.gate === 'g5')
  return html`Every gate that ran has passed${clipCoverage && `, in ${clipCoverage}`}.${!moved && ' The garment was not checked in motion.'}${unchecked.length > 0 && ` Note: ${unchecked.join('; ')}.`}`
}

function stepsSection({ steps, banner }: RunSummary): Html {
  const slowest = Math.max(1, ...steps.map((step) => step.ms ?? 0))
  const row = ({ id, state, ms, cached, reason, problem }: StepResult): (Html | string | false)[] => [
    html`${STEP_NAMES[id]} <span class="quiet">${stepLabel(id)}</span>`,
    badge(state),
    ms !== undefined &&
      html`<span class="time" style="width:${Math.ceil((LONGEST_TIME_BAR_PX * ms) / slowest)}px"></span>${duration(ms)}`,
    html`<span class="quiet">${problem ? describeProblem(problem) : (reason ?? (cached && 'reused from an earlier run'))}</span>`,
  ]
  const headings = ['Step', 'Result', 'Time', 'Note']
  const ran = steps.filter((step) => step.state !== 'not-run')
  const others = steps.filter((step) => step.state === 'not-run')
  return html`<section>
    <h2>Steps</h2>
    ${table(headings, ran.map(row))}
    ${others.length > 0 && html`<details><summary>${others.length} not run</summary>${table(headings, others.map(row))}</details>`}
    ${banner.length > 0 && html`<h3>How hard this run looked</h3><pre>${banner.join('\n')}</pre>`}
  </section>`
}

function censusSection(census: Census, image: Uint8Array | undefined): Html {
  const length = (value: number): number => Number(value.toPrecision(4))
  const rows = census.islands
    .slice(0, LISTED_ISLANDS)
    .map((island) => [
      `${island.index}${island.avatar ? ' (avatar)' : ''}`,
      island.verts,
      island.tris,
      `${length(island.z_min)} to ${length(island.z_max)}`,
      island.groups.join(', '),
      island.materials.join(', '),
    ])
  const unlisted = census.islands.length - rows.length
  return html`<section>
    <h2>Source <span class="quiet">${census.source} · ${census.verts} vertices · ${census.tris} triangles</span></h2>
    ${notes([...census.findings.map((finding) => finding.message), ...census.notes])}
    ${picture(image, 'The islands, by number')}
    ${table(['Island', 'Vertices', 'Triangles', 'Heights, in source units', 'Groups', 'Materials'], rows)}
    ${unlisted > 0 && html`<p class="quiet">${unlisted} more islands are in census.json.</p>`}
  </section>`
}

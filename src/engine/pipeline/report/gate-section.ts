import { type Fault, faultsOf } from '../../../shared/advice'
import { clipCoverage } from '../../../shared/clip-coverage'
import { clipRows, STRIP_HEIGHT } from '../../../shared/clip-rows'
import type { Config } from '../../../shared/config/schema'
import { failureText, frameName, STEP_NAMES } from '../../../shared/plain-names'
import { figuresOf, penetrationMetrics } from '../../../shared/qc-figures'
import type { GateReport } from '../../../shared/reports'
import { stepLabel } from '../../../shared/steps'
import { type Html, html, notes, picture, table } from './html'

/** A fault with more failures than this lists them folded away. */
const OPEN_FAILURES = 3

export interface GateDetails {
  /** The pictures, by their artifact paths. */
  pictures: Map<string, Uint8Array | undefined>
  badge: Html
  waiver?: string
  config?: Config
}

export function gateSection(report: GateReport, { pictures, badge, waiver, config }: GateDetails): Html {
  const frames = new Map(report.failures.map((failure) => [failure.picture, failure.frame]))
  const caption = (path: string): string => {
    const frame = frames.get(path)
    return typeof frame === 'string' ? frameName(frame) : path
  }
  const figures = figuresOf(report).map(
    ({ label, value, note }) => html`<div><dt>${label}</dt><dd>${value} <small>${note}</small></dd></div>`,
  )
  return html`<section id="${report.gate}">
    <h2>${STEP_NAMES[report.gate]} <span class="quiet">${stepLabel(report.gate)}</span> ${badge}</h2>
    ${notes(waiver === undefined ? [] : [`Accepted with this reason: ${waiver}`])}
    ${notes(report.warnings)}
    <dl class="figures">${figures}</dl>
    ${faultsOf(report, config).map(faultCard)}
    <div class="pictures">${report.artifacts.map((path) => picture(pictures.get(path), caption(path)))}</div>
    ${clipTable(report)}
    ${measurements(report)}
  </section>`
}

function clipTable(report: GateReport): Html | undefined {
  const rows = clipRows(report)
  if (rows.length === 0) return undefined
  const hasShapes = rows.some(({ withoutShapesCm2 }) => withoutShapesCm2 !== undefined)
  const cells = rows.map(({ title, note, bars, worst, meanCm2, failedFrames, withoutShapesCm2, strip }) => [
    html`${title} <small>${note}</small>`,
    html`<svg class="strip" role="img" aria-label="Poke in each frame of ${title}" viewBox="0 0 ${bars.length} ${STRIP_HEIGHT}" preserveAspectRatio="none"><path class="passed" d="${strip.passed}"/><path class="failed" d="${strip.failed}"/></svg>`,
    html`<span class="toned ${failedFrames > 0 ? 'failed' : 'passed'}" title="${frameName(worst.frame.frame)}">${worst.frame.poke_cm2.toFixed(1)}</span>`,
    ...(hasShapes ? [withoutShapesCm2?.toFixed(1)] : []),
    meanCm2.toFixed(1),
    `${failedFrames} of ${bars.length}`,
  ])
  const headings = ['Clip', 'Frames', 'Worst, cm²', ...(hasShapes ? ['Without shapes'] : []), 'Mean, cm²', 'Failing']
  const caption = [clipCoverage(penetrationMetrics(report)), 'worst first', 'failing frames red', 'heights logarithmic']
  return html`<h3>Poke in each clip <span class="quiet">${caption.filter(Boolean).join(', ')}</span></h3>
    ${table(headings, cells)}`
}

function faultCard({ title, explanation, remedies, failures }: Fault): Html {
  const list = html`<ul class="failures">${failures.map(
    ({ frame, part, ...failure }) =>
      html`<li><strong>${frame === undefined ? part : frameName(frame)}</strong> ${failureText(failure)}</li>`,
  )}</ul>`
  return html`<article>
    <h3>${title}</h3>
    <p>${explanation}</p>
    <ul>${remedies.map(
      ({ text, fix }) =>
        html`<li>${text} ${fix?.edits.map(({ path, value }) => html`<code>${path.join('.')}: ${JSON.stringify(value)}</code> `)}</li>`,
    )}</ul>
    ${failures.length > OPEN_FAILURES ? html`<details><summary>${failures.length} failures</summary>${list}</details>` : list}
  </article>`
}

function measurements(report: GateReport): Html {
  const metrics = penetrationMetrics(report)
  if (!metrics) {
    return html`<details><summary>All measurements</summary><pre>${JSON.stringify(report.metrics, null, 2)}</pre></details>`
  }
  const clips = Object.entries(metrics.resolved_clips).map(([name, { clip, pack }]) => `${name} is ${clip} in ${pack}.`)
  const rows = metrics.per_frame.map((frame) => [
    frame.frame,
    frame.poke_cm2.toFixed(1),
    ...[frame.verts, frame.visible_verts, frame.buried_verts, frame.brushed_verts],
    frame.max_depth_mm.toFixed(1),
    frame.stretch_p99.toFixed(2),
    frame.bones.slice(0, 3).join(', '),
  ])
  return html`<details><summary>Every frame</summary>
    ${clips.map((line) => html`<p class="quiet">${line}</p>`)}
    ${table(['Frame', 'Poke, cm²', 'Inside', 'Showing', 'Buried', 'Brushed', 'Depth, mm', 'Stretch', 'Bones'], rows)}
  </details>`
}

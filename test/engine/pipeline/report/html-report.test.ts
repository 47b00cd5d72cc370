import { expect, it } from 'vitest'
import { htmlReport } from '../../../../src/engine/pipeline/report/html-report'
import { stiffRun } from '../../../helpers/stiff-run'

const run = await stiffRun()

it('holds the verdict, the advice, a bar for each frame and its own pictures and styles', async () => {
  const page = await htmlReport(run)
  expect(page).toContain('Failed: <a href="#g5">Fit in motion</a>')
  expect(page).toContain('deep QC')
  expect(page).toMatch(/thigh shows through Skirt/)
  expect(page).toContain('light-dark(')
  expect(page.match(/h\.88v/g)).toHaveLength(run.g5.metrics.clips.length)
  expect(page).toMatch(/2 of 3 clips, worst first.*?<td>Walk /s)
  expect(page.match(/src="data:image\/png;base64,iVBOR/g)).toHaveLength(2)
  expect(page).not.toMatch(/(src|href)="(?!data:|#)|<script|url\(/)
})

it("keeps users' text as text", async () => {
  const text = `"'><script>alert(1)</script>&amp;`
  const renamed = JSON.parse(
    JSON.stringify(run.reports).replace(/Skirt|Walk|Thigh/g, JSON.stringify(text).slice(1, -1)),
  )
  const summary = { ...run.summary, name: text, configPath: text, warnings: [text], banner: [text], outputs: [text] }
  const page = await htmlReport({ ...run, summary, reports: renamed })
  expect(page).not.toMatch(/<script|"'>|&amp;/)
  expect(page).toContain('&#60;script&#62;')
})

it('leaves out a picture that cannot be read', async () => {
  expect(await htmlReport({ ...run, readArtifact: () => Promise.reject(new Error('gone')) })).not.toContain('<img')
})

it('does not let an unchecked run look like a clean one', async () => {
  const summary = { ...run.summary, status: 'passed' }
  expect(await htmlReport({ ...run, summary, reports: [] })).toContain('nothing was checked')
  expect(await htmlReport({ ...run, summary, reports: run.reports.filter(({ pass }) => pass) })).toContain(
    'not checked in motion',
  )
})

it("shows a studio gate's report, which has other metrics", async () => {
  const failures = [{ part: 'Skirt', detail: '12 verts inside', frame: 'Walk[Walk_Fwd_Loop]@13' }]
  const report = {
    gate: 'g5',
    pass: false,
    metrics: { worst: 12, per_frame: [{ frame: 'rest' }] },
    failures,
    artifacts: [],
  }
  expect(await htmlReport({ ...run, reports: [report] })).toContain('<strong>Walk, frame 13</strong> 12 verts inside')
})

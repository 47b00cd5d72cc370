/** Printing a look, and writing its pictures where the command line says. */
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { InputError } from '../../shared/errors'
import { EXIT } from '../../shared/events'
import { codesOf, type ErrorCode } from '../../shared/wardrobe/codes'
import { describeViolation } from '../../shared/wardrobe/guidance'
import { allowedRevisions, notesOf, revisionLabel, scoredView } from '../../shared/wardrobe/looks'
import type { Look } from '../../shared/wardrobe/requests'
import { shortPath } from '../print'
import { act, type Common, print } from './common'

const VERDICTS: ErrorCode[] = ['OUTPUT_VERIFICATION_FAILED', 'EYEWEAR_IDENTITY_QA_FAILED']

export interface OutputOptions extends Common {
  out?: string
  collage?: boolean
  allRevisions?: boolean
}

export function withOutput(command: Command, { isRequired }: { isRequired: boolean }): Command {
  return command[isRequired ? 'requiredOption' : 'option']('--out <dir>', 'the folder to write the verified images to')
    .option('--collage', 'also write the views side by side in one image')
    .option('--all-revisions', 'write every allowed revision of each view')
    .hook('preAction', (self) => {
      const { out, collage, allRevisions } = self.opts<OutputOptions>()
      if (!out && (collage || allRevisions))
        throw new InputError({ place: collage ? '--collage' : '--all-revisions', message: 'It needs --out.' })
    })
}

/** Reports the answer to a request that drew something. Its exit code says whether that request succeeded. */
export async function report(options: OutputOptions, look: Look): Promise<void> {
  const { look_id, views, compliment, outdated, warnings = [] } = look
  const outfits = views.map(({ outfit }) => outfit)
  const attempts = views.flatMap((one) => one.attempts)
  const images = await writeImages(options, look)
  const error = outfits.find((outfit) => outfit.error)?.error ?? undefined
  const score = scoredView(outfits)?.score
  const records = {
    look_id,
    outfits,
    outfit_revisions: attempts.flatMap(({ revision }) => revision ?? []),
    render_manifests: attempts.map(({ manifest }) => manifest),
    verification_runs: attempts.flatMap(({ verification_run }) => verification_run ?? []),
    images,
    compliment,
    warnings,
    outdated,
    error,
  }
  print(options, records, [
    [look_id, outfits[0].look_name, score !== undefined && `score ${score}/100`].filter(Boolean).join('  '),
    ...views.flatMap(attemptLines),
    ...notesOf(outfits).map((note) => `warning: ${note}`),
    ...outdated.map((name) => `warning: ${name} has been exported again since. Use "regenerate" to redraw the look.`),
    ...warnings.map(({ code, message, fix }) => `warning: ${code}: ${message} ${fix}`),
    ...images.map((path) => `  image  ${shortPath(path)}`),
    ...(compliment ? [compliment] : []),
    ...(error ? [`${codesOf(error)}: ${error.message} ${error.fix ?? ''}`] : []),
    ...(error?.details ? [`  details: ${error.details}`] : []),
  ])
  if (error) process.exitCode = VERDICTS.includes(error.code) ? EXIT.gateFailed : EXIT.error
}

/** Reports a stored look. A request that failed earlier is no fault of a view that has a picture. */
export function reportStored(options: OutputOptions, look: Look): Promise<void> {
  const views = look.views.map(({ outfit, attempts }) => ({
    outfit: outfit.current_revision_id ? { ...outfit, error: null } : outfit,
    attempts,
  }))
  return report(options, { ...look, views })
}

async function writeImages(options: OutputOptions, { look_id: id, views }: Look): Promise<string[]> {
  if (!options.out) return []
  const folder = resolve(options.out)
  const images = await act(options, 'exportLook', { id, folder, revisions: options.allRevisions ? 'all' : 'current' })
  if (options.collage && views.some(({ outfit }) => outfit.current_revision_id))
    images.push(await act(options, 'exportCollage', { ids: [id], folder }))
  return images
}

function attemptLines({ outfit, attempts }: Look['views'][number]): string[] {
  const allowed = allowedRevisions(attempts)
  return attempts.flatMap(({ manifest, revision, verification_run: run }) => {
    const index = revision ? allowed.indexOf(revision) : -1
    const isShown = revision?.revision_id === outfit.current_revision_id
    const verdict = run ? (run.render_allowed ? 'verified' : 'withheld') : 'no answer'
    const notes = isShown ? outfit.notes : outfit.earlier_notes?.[revision?.revision_id ?? '']
    const facts = [`attempt ${manifest.attempt}`, notes?.length ? 'clipping' : verdict]
    if (revision && index >= 0 && allowed.length > 1) {
      const mark = isShown ? ' (shown)' : ''
      facts.push(`r${index + 1}`, revision.revision_id, revisionLabel(revision, index) + mark)
    }
    return [
      `  ${manifest.base_view.padEnd(14)}${facts.join('  ')}`,
      ...(run?.violations ?? []).map((violation) => `      ${describeViolation(violation)}`),
    ]
  })
}

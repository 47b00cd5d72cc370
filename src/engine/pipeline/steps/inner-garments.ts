/** The garments that `wear_over` names, read from their GLBs, as the game will have them. */
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { Part } from '../../../shared/model'
import { clothOf } from '../../core/geometry/dressed'
import { markFile, matchesMark } from '../../io/files/file-mark'
import { portablePath } from '../../io/files/portable-path'
import type { NamedLayer } from '../../measure/penetration/layer-check'
import { exportFileNames } from '../../project/config/file-names'
import { type Resolution, resolveConfig } from '../../project/config/resolve'
import { innerPaths } from '../../project/config/wear-over'
import type { StepContext } from '../../project/work/step-context'
import { readWorkState } from '../../project/work/work-state'
import { STEP_TABLE } from '../plan/plan'
import { StepCache } from '../plan/step-cache'
import { readSlots } from './read-slots'

/** The step comes to depend on each garment's GLBs and on all that they were made from. */
export async function innerGarments(context: StepContext): Promise<NamedLayer[]> {
  const { config, configPath, workspace, gameDir } = context
  const layers: NamedLayer[] = []
  for (const path of innerPaths(config.wear_over, configPath, workspace)) {
    const inner = await resolveConfig({ configPath: path, workspace, gameDir })
    for (const file of inner.files) context.dependOn(file)
    if (inner.config.body !== config.body && !(await matchesMark(inner.config.body, await markFile(config.body))))
      throw refusal(context, `${inner.config.name} is made for another body.`, 'Name a garment with the same "body".')
    const files = await exportedFiles(context, inner)
    for (const file of files) context.dependOn(file)
    layers.push({ name: inner.config.name, parts: clothOf([await readSlots(files, await context.body())]) })
  }
  return layers
}

export const innerCloth = async (context: StepContext): Promise<Part[]> => clothOf(await innerGarments(context))

/** The output folder's copies are preferred, since a clone has them too, and a sign-off names what was read. */
async function exportedFiles(context: StepContext, inner: Resolution): Promise<string[]> {
  const { config, workDir, workspace } = inner
  const names = Object.values(exportFileNames(config))
  const cache = new StepCache(inner, STEP_TABLE, readWorkState(workDir).steps)
  const record = cache.records.export
  const shipped = names.map((name) => join(config.export?.out_dir ?? join(workDir, 'export'), name))
  for (const id of ['export' as const, ...cache.ancestors('export')])
    for (const input of Object.keys(cache.records[id]?.inputs ?? {})) context.dependOn(resolve(workspace, input))
  if (!record && shipped.every((path) => existsSync(path))) {
    context.log('warn', `${config.name} has not run here, so its files in the output folder are taken as they are.`)
    return shipped
  }
  const why = await cache.whyUnusable('export')
  if (why || !record) {
    // A run that is refused is due again once the inner garment has run.
    for (const name of names) context.dependOn(join(workDir, 'export', name))
    const both = [inner, context].map(({ configPath }) => `"${portablePath(workspace, configPath)}"`).join(' ')
    const message = record ? `${config.name} is out of date: ${why}.` : `${config.name} has not been exported.`
    throw refusal(context, message, `Run it first, or run both: garment run ${both}`)
  }
  return Promise.all(
    names.map(async (name, index) => {
      const mark = record.outputs[`export/${name}`]
      if (!mark || (await matchesMark(shipped[index], mark))) return shipped[index]
      // The step is due again once the inner garment is exported.
      context.dependOn(shipped[index])
      context.log('warn', `${name} is not exported yet, so its copy in the work folder is used.`)
      return join(workDir, 'export', name)
    }),
  )
}

const refusal = ({ configPath }: StepContext, message: string, fix: string): InputError =>
  new InputError({ file: configPath, place: 'wear_over', message, fix })

import { basename } from 'node:path'
import { counted } from '../../../shared/counted'
import { InputError } from '../../../shared/errors'
import type { SourceMesh } from '../../../shared/model'
import { readSource } from '../../adapters/sources/read-source'
import { takeCensus } from '../../cloth/census/take-census'
import { jsonText } from '../../io/files/stored'
import { sourceOf } from '../../project/work/published'
import type { Stage } from '../../project/work/step-context'

const PICTURE = 'census.png'

/** Reads the source and writes what it holds to `census.json`. */
export const run: Stage<SourceMesh> = async (context) => {
  const path = sourceOf(context)
  if (!path) {
    throw new InputError({
      file: context.configPath,
      place: 'source',
      message: 'The config names no garment mesh.',
      fix: context.config.md
        ? 'Nothing has been published from its pattern yet: run it from draft.'
        : 'Set "source" to an OBJ, glTF, GLB, FBX or .blend file.',
    })
  }
  const notes: string[] = []
  const source = await readSource(path, {
    dependOn: (file) => context.dependOn(file),
    note: (message, concern) => {
      notes.push(message)
      context.log('warn', message, concern)
    },
    context,
  })
  context.signal.throwIfAborted()
  const census = takeCensus(source, basename(path), notes)
  context.log('info', `${counted(census.tris, 'triangle')} in ${counted(census.islands.length, 'island')}.`)
  for (const { kind, message } of census.findings) context.log(kind === 'avatar' ? 'warn' : 'info', message)
  if (context.drawsPictures) {
    const { drawCensus } = await import('../../cloth/census/picture')
    await context.write(PICTURE, await drawCensus(source, census))
    census.picture = PICTURE
  }
  await context.write('census.json', jsonText(census))
  return source
}

/** The shipped files, read back as the game would read them. */
import { InputError } from '../../../shared/errors'
import type { Body, Garment } from '../../../shared/model'
import { garmentFiles } from '../../../shared/shipped'
import type { GarmentRef } from '../../../shared/status'
import { standingOf } from '../../pipeline/status/standing'
import { readSlots } from '../../pipeline/steps/read-slots'

/** The file of that name, or else the GLBs of all slots as one garment. */
export async function readExport(ref: GarmentRef, body: Body, name?: string): Promise<Garment> {
  const { shipped } = await standingOf(ref)
  const files = name
    ? shipped.files.filter((file) => file.name === name && file.state !== 'missing')
    : garmentFiles(shipped)
  if (files.length === 0) {
    const message = name ? `${name} was not exported.` : 'Nothing has been exported.'
    throw new InputError({ file: ref.configPath, message, fix: 'Run the garment.' })
  }
  return readSlots(
    files.map(({ path }) => path),
    body,
  )
}

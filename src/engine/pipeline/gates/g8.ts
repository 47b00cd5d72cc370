import { readCatalogSource } from '../../adapters/godot/catalog-source'
import { addonFaults, addonWarnings, readAddonNeeds } from '../../adapters/godot/lint-addon'
import { arityFaults, folderWarnings, genderFaults, idFaults, slotFaults } from '../../adapters/godot/lint-entries'
import { materialWarnings, nameFaults, pathFault, readNames } from '../../adapters/godot/lint-files'
import { neighboursOf } from '../../adapters/godot/neighbours'
import { requireExport, resPath } from '../../adapters/godot/project'
import { entriesOf, registrationOf } from '../../adapters/godot/registration'
import type { Gate } from '../../project/work/step-context'

/** Lints what `register` asks the game to load. */
export const check: Gate = async (context) => {
  const { config, gameDir, workspace } = context
  const garment = requireExport(context)
  const [entries, source, wearer] = [entriesOf(garment), readCatalogSource(context), config.catalog?.wearer]
  const dir = resPath(gameDir, garment.export.out_dir)
  const bones = wearer ? (await readNames(wearer, context.dependOn)).bones : (await context.body()).rig.names
  const { adds, guesses } = registrationOf(context, source)
  const failures = [
    ...arityFaults(adds, source),
    ...idFaults(garment, await neighboursOf(context), source),
    ...slotFaults(garment, source),
    ...genderFaults(garment, [config.body, wearer ?? config.body]),
  ]
  const warnings = [...folderWarnings(garment, source, dir), ...guesses]
  if (!dir) warnings.push('The GLBs are outside the game, so their path in it was not checked.')
  else if (!source.code)
    warnings.push("The game's catalogue was not found, so its ids were not checked. Set catalog.source.")
  for (const entry of entries) {
    const misplaced = pathFault(entry, dir && gameDir ? gameDir : workspace)
    if (misplaced) {
      failures.push(misplaced)
      continue
    }
    const [names, needs] = await Promise.all([readNames(entry.path), readAddonNeeds(entry.path)])
    failures.push(...nameFaults(entry, names, [...bones, ...needs.bones]))
    warnings.push(...materialWarnings(names), ...addonWarnings(entry, needs, gameDir))
    if (gameDir) failures.push(...addonFaults(entry, needs, gameDir))
  }
  const metrics = { entries: entries.length, ids: entries.map(({ id }) => id), res_dir: dir ?? null }
  return {
    gate: 'g8',
    pass: failures.length === 0,
    checked_at_stage: 'register',
    metrics,
    failures,
    warnings,
    artifacts: [],
  }
}

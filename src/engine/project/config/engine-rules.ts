/** How a config is read for each backend. A studio's scripts have keys, values and defaults of their own. */
import type { Finding } from '../../../shared/config/finding'
import { type Json, type JsonObject, valueAt, withValue } from '../../../shared/config/json'
import type { ConfigFile } from './chain'
import { misplacedKeys, unknownKeys, unknownParts } from './check-keys'
import { idleNulls } from './check-nulls'
import { type CheckedValues, checkValues, checkValuesLeniently } from './check-values'
import type { Engine } from './workspace'

const REPAIR_PACKS = ['skin', 'anim_pack']

export interface ConfigRules {
  /** Whether bones and islands can be checked before a run. A studio's scripts have rules of their own for them. */
  checksInputs: boolean
  checkValues(json: JsonObject): CheckedValues
  checkKeys(json: JsonObject): Iterable<Finding>[]
  checkNulls(authored: JsonObject, chain: ConfigFile[]): Iterable<Finding>
  /** Gives repair the gate's clip packs unless it has its own. */
  withRepairPacks(config: JsonObject, gatePacks: Json): JsonObject
}

export const CONFIG_RULES: Record<Engine, ConfigRules> = {
  builtin: {
    checksInputs: true,
    checkValues,
    checkKeys: (json) => [
      unknownKeys(json, 'error'),
      unknownParts(json),
      misplacedKeys(json),
      unknownKeys(json, 'warning'),
    ],
    checkNulls: idleNulls,
    withRepairPacks: (config, packs) =>
      withValue(config, REPAIR_PACKS, [valueAt(config, REPAIR_PACKS) ?? packs].flat()),
  },
  studio: {
    checksInputs: false,
    checkValues: checkValuesLeniently,
    checkKeys: () => [],
    checkNulls: () => [],
    withRepairPacks: (config) => config,
  },
}

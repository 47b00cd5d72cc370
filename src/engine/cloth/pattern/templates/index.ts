import type { TemplateName } from '../../../../shared/config/md'
import type { TemplateParams } from '../../../../shared/config/pattern-forms'
import type { Pattern } from '../../../../shared/pattern'
import type { Measures } from '../measure'
import { bodice, bodiceDefaults } from './bodice'
import { cape, capeDefaults } from './cape'
import { dress, dressDefaults } from './dress'
import { skirt, skirtDefaults } from './skirt'
import { stripSkirt, stripSkirtDefaults } from './strip-skirt'
import { trousers, trousersDefaults } from './trousers'
import { tshirt, tshirtDefaults } from './tshirt'

interface Template<Params> {
  defaults(body: Measures): Params
  draft(body: Measures, params: Params): Pattern
}

const TEMPLATES: { [Name in TemplateName]: Template<Required<TemplateParams<Name>>> } = {
  skirt: { defaults: skirtDefaults, draft: skirt },
  strip_skirt: { defaults: stripSkirtDefaults, draft: stripSkirt },
  bodice: { defaults: bodiceDefaults, draft: bodice },
  tshirt: { defaults: tshirtDefaults, draft: tshirt },
  dress: { defaults: dressDefaults, draft: dress },
  trousers: { defaults: trousersDefaults, draft: trousers },
  cape: { defaults: capeDefaults, draft: cape },
}

/** What each of a template's parameters is on this body when it is left out. */
export function templateDefaults(name: TemplateName, body: Measures): Record<string, number> {
  return TEMPLATES[name].defaults(body)
}

export function draftTemplate<Name extends TemplateName>(
  name: Name,
  body: Measures,
  params: TemplateParams<Name>,
): Pattern {
  const { defaults, draft } = TEMPLATES[name]
  return draft(body, { ...defaults(body), ...params })
}

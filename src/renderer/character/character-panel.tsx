import { PersonStanding } from 'lucide-react'
import type { ReactNode } from 'react'
import { AXES, type Character, type CharacterCorrections, type HumanBone } from '../../shared/character'
import { boneTitle, facingText, placementText, SOURCE_WORDS, UNIT_NAMES, unitText } from '../../shared/character-text'
import type { Json } from '../../shared/config/json'
import { counted } from '../../shared/counted'
import { useLoaded } from '../api/use-loaded'
import { useConfigEditor } from '../config-editor/store'
import type { GarmentProps } from '../shell/define-plugin'
import { Button } from '../ui/button'
import { Select, Switch } from '../ui/fields'
import { Fold } from '../ui/fold'
import { Busy, EmptyState, ProblemNotice } from '../ui/states'
import { applyEdits } from '../viewport/edits'
import { viewportClient } from '../viewport/store'
import './character.css'

const LIMB_BONES = ['UpperArm', 'LowerArm', 'Hand', 'UpperLeg', 'LowerLeg', 'Foot'] as const
/** In two columns, with each left bone beside its right. */
const BONES: HumanBone[] = ['hips', 'head', ...LIMB_BONES.flatMap((bone) => [`left${bone}`, `right${bone}`] as const)]

const correct = (path: string[], value?: Json): unknown => applyEdits([{ path: ['character', ...path], value }])

/** What was worked out about the garment's body. A correction goes into the unsaved config. */
export function CharacterPanel({ garment }: GarmentProps): ReactNode {
  if (garment.state !== 'base' && garment.state !== 'broken') return <Findings garment={garment} />
  return (
    <EmptyState icon={PersonStanding} title="No body to show">
      {garment.state === 'base' ? 'Choose one of its variants.' : 'Mend the config first.'}
    </EmptyState>
  )
}

function Findings({ garment: { configPath, revision } }: GarmentProps): ReactNode {
  const corrections = useConfigEditor((editor) => editor.config?.character)
  const { value: character, problem } = useLoaded(
    () => viewportClient.character({ configPath, corrections }),
    configPath,
    JSON.stringify([revision, corrections]),
  )
  if (!character && !problem) return <Busy />
  return (
    <div className="character-panel scroll stack padded">
      {problem && <ProblemNotice problem={problem} />}
      <div className="row">
        <p className="grow">{character && `The body is ${placementText(character)}.`}</p>
        {corrections && <Button onPress={() => correct([])}>Drop the corrections</Button>}
      </div>
      {character && <Fields character={character} corrections={corrections ?? {}} />}
    </div>
  )
}

function Fields({ character, corrections }: { character: Character; corrections: CharacterCorrections }): ReactNode {
  const { metres_per_unit, up, facing_deg, bones, surfaces, sliders } = character
  const numbers = (values: number[], labelOf: (value: number) => string) =>
    [...new Set(values)].map((value) => ({ id: String(value), label: labelOf(value) }))
  const found = Object.values(bones)
  const sources = [...new Set(found.map(({ source }) => SOURCE_WORDS[source]))].join(' and ')
  const joints = [...new Set(character.joints)].map((name) => ({ id: name, label: name }))
  return (
    <>
      <div className="character-fields character-placement">
        <Select
          label="Unit"
          options={numbers([...UNIT_NAMES.keys(), metres_per_unit], unitText)}
          value={String(metres_per_unit)}
          onChange={(id) => correct(['metres_per_unit'], Number(id))}
        />
        <Select
          label="Up"
          options={AXES.map((id) => ({ id, label: id.toUpperCase() }))}
          value={up}
          onChange={(id) => correct(['up'], id)}
        />
        <Select
          label="Facing"
          options={numbers([0, 90, 180, 270, facing_deg], (degrees) => facingText({ facing_deg: degrees, up }))}
          value={String(facing_deg)}
          onChange={(id) => correct(['facing_deg'], Number(id))}
        />
      </div>
      <h3 className="eyebrow">Skin</h3>
      <p className="muted small">Cloth is fitted to these meshes, takes its weights from them and must cover them.</p>
      {surfaces.map(({ name, isSkin, triangles, reason }) => (
        <Switch
          key={name}
          isSelected={corrections.skin?.[name] ?? isSkin}
          isDisabled={triangles === 0}
          onChange={(value) => correct(['skin', name], value)}
        >
          {name}
          <span className="muted small">{[counted(triangles, 'triangle'), reason].filter(Boolean).join('; ')}</span>
        </Switch>
      ))}
      <h3 className="eyebrow">Sliders</h3>
      <p className="muted">{sliders.join(', ') || 'The body has none.'}</p>
      <h3 className="eyebrow">Bones</h3>
      <Fold
        title={`${found.length} of ${BONES.length} found${sources && `, from ${sources}`}`}
        isOpen={found.length < BONES.length}
      >
        <div className="character-fields">
          {BONES.map((bone) => (
            <Select
              key={bone}
              label={boneTitle(bone)}
              placeholder="Not found"
              options={joints}
              value={bones[bone]?.name}
              onChange={(name) => correct(['bones', bone], name)}
            />
          ))}
        </div>
      </Fold>
    </>
  )
}

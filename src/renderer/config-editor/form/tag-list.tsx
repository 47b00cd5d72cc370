import { TriangleAlert, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import * as Aria from 'react-aria-components'
import { ALL_CLIPS } from '../../../shared/config/fields'
import type { Json } from '../../../shared/config/json'
import { clipName } from '../../../shared/plain-names'
import { fileName } from '../../ui/format'
import { numberText, readNumber, splitNumbers } from '../../ui/numbers'
import { suggesterFor, useChoices } from '../choices'
import type { ControlProps } from './inputs'
import { Browse, Picker } from './picker'
import { unquoted } from './typed-values'
import { setField } from './use-key'

/** A mesh can have thousands of islands, and a tag for each would stall the page. */
const SHOWN_AT_A_TIME = 24

/** A list of names, numbers or paths. */
export function TagList({ isNumeric, ...props }: ControlProps & { isNumeric: boolean }): ReactNode {
  const { path, shape, value, label, describedBy, isInvalid, onFault } = props
  const [typed, setTyped] = useState('')
  const [shown, setShown] = useState(SHOWN_AT_A_TIME)
  const isClips = /clips$/.test(String(path.at(-1)))
  // The game's scripts take their clips as one string.
  const isSpaced = isClips && path.at(-2) === 'verify' && !Array.isArray(value)
  const items = isSpaced && typeof value === 'string' ? value.split(/\s+/) : [value ?? []].flat()
  const suggest = suggesterFor(path)

  function write(next: Json[]): void {
    setField(path, isSpaced ? next.join(' ') : next, false)
  }
  function add(texts: string[]): void {
    const readings = texts.filter(Boolean).map((text) => (isNumeric ? readNumber(text) : { value: text }))
    const values = readings.flatMap((reading) => ('value' in reading ? [reading.value] : []))
    onFault(values.length < readings.length ? 'Type numbers, such as 0, 2.' : undefined)
    if (values.length === 0 || values.length < readings.length) return
    write([...new Set([...items, ...values])])
    setTyped('')
  }
  function addTyped(): void {
    const texts = shape?.path ? [unquoted(typed.trim())] : isNumeric ? splitNumbers(typed) : typed.split(',')
    add(texts.map((text) => text.trim()))
  }

  const tags = items.map((item, id) => ({ id, text: typeof item === 'number' ? numberText(item) : String(item) }))
  return (
    <Aria.Group className="input config-tags" role="presentation" isInvalid={isInvalid}>
      {tags.length > 0 && (
        <Aria.TagGroup aria-label={label} onRemove={(ids) => write(items.filter((_, index) => !ids.has(index)))}>
          <Aria.TagList items={tags.slice(0, shown)}>
            {({ text }) => (
              <Aria.Tag className="config-tag" textValue={text}>
                {isClips ? (
                  <ClipName wanted={text} />
                ) : (
                  <span className="ellipsis" title={text}>
                    {shape?.path ? fileName(text) : text}
                  </span>
                )}
                <Aria.Button slot="remove" className="config-adornment">
                  <X />
                </Aria.Button>
              </Aria.Tag>
            )}
          </Aria.TagList>
        </Aria.TagGroup>
      )}
      {tags.length > shown && (
        <Aria.Button className="config-adornment config-more small" onPress={() => setShown(shown + SHOWN_AT_A_TIME)}>
          {tags.length - shown} more
        </Aria.Button>
      )}
      <Aria.Input
        aria-label={`Add to ${label}`}
        aria-describedby={describedBy}
        spellCheck={false}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={addTyped}
        onKeyDown={(event) => event.key === 'Enter' && addTyped()}
      />
      {shape?.path && <Browse label={label} kind={shape.path} onPick={(picked) => add([picked])} />}
      {suggest && (
        <Picker
          label={label}
          suggest={() => suggest().filter(({ value }) => !tags.some(({ text }) => text === value))}
          onPick={(picked) => add([picked])}
        />
      )}
    </Aria.Group>
  )
}

function ClipName({ wanted }: { wanted: string }): ReactNode {
  const clip = useChoices(({ clipMatches }) => clipMatches.find((match) => match.wanted === wanted)?.clip)
  return (
    <span className="row config-clip" data-tone="warn" title={clip === null ? 'No pack has this clip' : clip}>
      {clip === null && <TriangleAlert className="toned" role="img" aria-label="No pack has this clip" />}
      <span className="ellipsis">{wanted === ALL_CLIPS ? 'Every clip' : clipName(wanted)}</span>
    </span>
  )
}

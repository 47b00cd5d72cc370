import type { ReactNode } from 'react'
import { Button } from '../ui/button'
import { useView } from './store'
import './slider-card.css'

/** A slider for each morph target of the garment. It moves the body's target of that name too. */
export function SliderCard({ names }: { names: string[] }): ReactNode {
  const sliders = useView((view) => view.sliders)
  return (
    <section className="view-chip view-sliders stack" aria-label="Sliders">
      <div className="row">
        <strong className="grow">Sliders</strong>
        <Button onPress={() => useView.setState({ sliders: {} })}>Reset</Button>
      </div>
      {names.map((name) => (
        <label key={name} className="stack">
          <span className="row">
            <span className="grow ellipsis">{name}</span>
            <span className="muted small numeric">{(sliders?.[name] ?? 0).toFixed(2)}</span>
          </span>
          <input
            type="range"
            aria-label={name}
            max={1}
            step={0.01}
            value={sliders?.[name] ?? 0}
            onChange={({ target }) => useView.setState({ sliders: { ...sliders, [name]: target.valueAsNumber } })}
          />
        </label>
      ))}
    </section>
  )
}

import { Check, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { EdgeFigures, HeightSpan } from '../../shared/drape-figures'
import { Button } from '../ui/button'
import { Badge } from '../ui/states'
import { editKeys } from './edit-keys'

const toCentimetre = (metres: number): number => Number(metres.toFixed(2))

function expectAsDraped(cover: HeightSpan[]): void {
  const bands = cover.map(({ top_m, bottom_m }, index) => [
    cover.length > 1 ? `band ${index + 1}` : 'garment',
    { top_m: toCentimetre(top_m), bottom_m: toCentimetre(bottom_m), tol_m: 0.03 },
  ])
  editKeys(['expect', 'bands'], Object.fromEntries(bands))
}

function missText({ error_m }: EdgeFigures): string {
  return error_m === undefined ? 'not found' : `${error_m > 0 ? '+' : ''}${(error_m * 100).toFixed(1)} cm`
}

export function BandTable({ edges, cover }: { edges: EdgeFigures[]; cover: HeightSpan[] }): ReactNode {
  if (edges.length === 0)
    return (
      <section className="stack">
        <h3 className="eyebrow">Bands</h3>
        {cover.map(({ top_m, bottom_m }) => (
          <p key={top_m} className="numeric">
            Cloth from {bottom_m.toFixed(2)} to {top_m.toFixed(2)} m
          </p>
        ))}
        <p className="muted small">No heights are expected yet, so the drape's placement is not checked.</p>
        <Button isDisabled={cover.length === 0} onPress={() => expectAsDraped(cover)}>
          Expect these heights
        </Button>
      </section>
    )
  return (
    <section className="stack">
      <h3 className="eyebrow">Bands</h3>
      <table className="table" aria-label="Bands">
        <thead>
          <tr>
            <th>Edge</th>
            <th>Expected</th>
            <th>Off by</th>
          </tr>
        </thead>
        <tbody>
          {edges.map((figures) => (
            <tr key={`${figures.band} ${figures.edge}`}>
              <td className="selectable">
                {figures.band} <span className="muted">{figures.edge}</span>
              </td>
              <td>{figures.expected_m.toFixed(2)} m</td>
              <td>
                <Badge tone={figures.pass ? 'good' : 'bad'} icon={figures.pass ? Check : X}>
                  {missText(figures)}
                </Badge>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  )
}

import { fixtureBody } from './fixture'

/** The fixture body with three targets: `Wide` and `Deep` grow the hip by 20% along X and Y, and `Toes` moves the feet. */
export function sliderBody() {
  const body = fixtureBody()
  const { positions } = body.mesh
  const target = (name, offset) => ({
    name,
    positions: positions.map((value, i) => offset(value, i % 3, positions[i - (i % 3) + 2])),
  })
  const grown = (along) => (value, axis, z) => (axis === along && z > 0.89 ? 0.2 * value : 0)
  const targets = [
    target('Wide', grown(0)),
    target('Deep', grown(1)),
    target('Toes', (_, axis, z) => (axis === 1 && z < 0.1 ? -0.05 : 0)),
  ]
  return { ...body, mesh: { ...body.mesh, targets } }
}

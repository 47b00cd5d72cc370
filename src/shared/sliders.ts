/** Body sliders: the body's morph targets, which a garment follows with targets of the same names. */

/** Morph target weights by name. They apply to every mesh that has a target of that name. */
export type Sliders = Readonly<Record<string, number>>

/** In a mesh's extras: `{ version, made }`, where `made` lists the targets that were made here, not by the artist. */
export const SLIDERS_KEY = 'garment_studio_sliders'
export const SLIDERS_VERSION = 1

/** Such as "Heavy at 1 and Tall at 0.4". */
export function describeSliders(sliders: Sliders): string {
  return new Intl.ListFormat('en-GB').format(Object.entries(sliders).map(([name, value]) => `${name} at ${value}`))
}

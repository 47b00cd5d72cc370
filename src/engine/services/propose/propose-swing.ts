import type { Body, Mesh } from '../../../shared/model'
import type { SwingKind } from '../../cloth/swing/builds'
import { findFreeCloth } from '../../cloth/swing/free-cloth'

/** Strands and capes look wrong unless they swing. A skirt is good either way, so the choice is the artist's. */
export const swingsByDefault = (kind: SwingKind | undefined): boolean => kind === 'strands' || kind === 'cape'

/** The kind of cloth that hangs free in a part that is placed on the body, if any does. */
export const freeKindOf = (part: Mesh, body: Body): SwingKind | undefined => findFreeCloth(part, body)?.kind

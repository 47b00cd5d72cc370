import { defineArea, garmentRef, takes } from './define'

/** A level of detail or a trimmed body, beside what it stands in for. */
export interface Saving {
  triangles: number
  fullTriangles: number
}

export const savingsApi = defineArea('savings', {
  /** By file name, for the shipped files that are a lighter form of something. */
  ofExports: takes(garmentRef).returns<Record<string, Saving>>(),
}).emits()

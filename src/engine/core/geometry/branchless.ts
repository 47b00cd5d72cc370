/** `Math.min` and `Math.max` of 32-bit floats with no branch, for hot loops where a branch would often be mispredicted. */

export const lesser = (a: number, b: number): number => (a + b - Math.abs(a - b)) * 0.5
export const greater = (a: number, b: number): number => (a + b + Math.abs(a - b)) * 0.5

/** These are the branchless minimum and maximum of integers from 0 to 2³¹. */
export const lesserWhole = (a: number, b: number): number => (b + ((a - b) & ((a - b) >> 31))) | 0
export const greaterWhole = (a: number, b: number): number => (a - ((a - b) & ((a - b) >> 31))) | 0

/** `Math.min` and `Math.max` of 32-bit floats with no branch, for hot loops where a branch would often be mispredicted. */

export const lesser = (a: number, b: number): number => (a + b - Math.abs(a - b)) * 0.5
export const greater = (a: number, b: number): number => (a + b + Math.abs(a - b)) * 0.5

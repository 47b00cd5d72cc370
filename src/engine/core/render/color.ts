const STEPS = 4096

/** The linear value of each sRGB byte. */
export const LINEAR = Float32Array.from({ length: 256 }, (_, byte) =>
  byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
)

const SRGB = new Uint8Array(STEPS + 1)
for (let step = 0; step <= STEPS; step++) {
  const linear = step / STEPS
  SRGB[step] = 0.5 + 255 * (linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055)
}

/** The sRGB byte of a linear value that is not negative. */
export const toSrgb = (linear: number): number => (linear >= 1 ? 255 : SRGB[(linear * STEPS + 0.5) | 0])

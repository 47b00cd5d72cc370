/** What a garment with three 8K textures and two levels of detail takes on disk. */
import { randomBytes } from 'node:crypto'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { loadSharp } from '../src/engine/core/image/load-sharp'
import { type Row, timeCli, writeConfig } from './harness'

const SIDE = 8192
/** Noise of this size, enlarged, makes a JPEG of about 22 MB that barely shrinks when it is halved. */
const NOISE = { width: 2048, height: 2048, channels: 3 } as const
const BANDS = [1.2, 1.25, 1.3]

export async function benchDisk(workspace: string): Promise<Row[]> {
  const sharp = await loadSharp()
  for (const index of BANDS.keys())
    await sharp(randomBytes(NOISE.width * NOISE.height * NOISE.channels), { raw: NOISE })
      .resize(SIDE, SIDE, { kernel: 'linear' })
      .jpeg({ quality: 78 })
      .toFile(join(workspace, `noise${index}.jpg`))
  const signOff = (offset_mm: number): number => {
    const shells = BANDS.map((z, index) => [
      `Band${index}`,
      { type: 'bodyshell', slot: 'Legs', band_z: [z, z + 0.04], texture: `noise${index}.jpg` },
    ])
    const path = writeConfig(workspace, 'disk', {
      extends: 'skirt.json',
      parts: { Skirt: { offset_mm }, ...Object.fromEntries(shells) },
      export: { out_dir: 'out/disk', lods: [0.5, 0.25] },
      expect: { penetration: { max_verts: 10_000, max_poke_cm2: 10_000 } },
    })
    timeCli(workspace, ['signoff', path, '--by', 'Benchmark'])
    return megabytesIn(join(workspace, 'work', 'disk'))
  }
  const [first, second] = [signOff(4), signOff(5)]
  return [
    { work: 'The work folder after a sign-off', measured: `${first} MB`, target: '250 MB' },
    { work: 'What a second sign-off adds', measured: `${second - first} MB`, target: '5 MB' },
    { work: 'The three GLBs', measured: `${megabytesIn(join(workspace, 'out', 'disk'))} MB`, target: '120 MB' },
  ]
}

/** Hard links count once. */
function megabytesIn(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) =>
    statSync(join(folder, name), { bigint: true }),
  )
  const sizes = new Map(files.filter((file) => file.isFile()).map(({ ino, size }) => [ino, Number(size)]))
  return Math.round([...sizes.values()].reduce((sum, size) => sum + size, 0) / 1024 ** 2)
}

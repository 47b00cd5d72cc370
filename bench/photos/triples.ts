/** The real triples of `triples.tsv`, read from a folder that holds each repository as `<owner>/<name>`. */
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Image } from '../../src/engine/core/image/image'
import { readImage } from '../../src/engine/io/image/read-image'
import { packageRoot } from '../../src/engine/package-paths'
import type { Category } from '../../src/shared/wardrobe/categories'
import { readPhoto } from '../../src/wardrobe/intake/read-photo'
import { boxFrame, fitted, warp } from '../../src/wardrobe/perception/raster'

export interface Triple {
  person: string
  model: string
  /** What is wrong with the result; empty for a good one. It is model-labelled, but FASHN's verdicts are its repository's. */
  fault: string
  isHeldOut: boolean
  read(folder: string): Promise<{ base: Image; items: { category: Category; image: Image }[]; candidate: Image }>
}

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex')

/** Every third person, in the order of their names' SHA-256, is held out. */
export function listTriples(): Triple[] {
  const [, ...rows] = readFileSync(join(packageRoot, 'bench', 'photos', 'triples.tsv'), 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split('\t'))
  const order = [...new Set(rows.map(([person]) => hashOf(person)))].sort()
  return rows.map(([person, model, fault, repository, , photo, items, result]) => ({
    person,
    model,
    fault,
    isHeldOut: order.indexOf(hashOf(person)) % 3 === 0,
    async read(folder) {
      const read = (place: string): Promise<Image> => readPlace(join(folder, repository), place)
      const pairs = items.split(';').map((item) => item.split('=') as [Category, string])
      return {
        base: await read(photo),
        items: await Promise.all(pairs.map(async ([category, place]) => ({ category, image: await read(place) }))),
        candidate: await read(result),
      }
    },
  }))
}

/** A place is a path, which `#left,top,width,height` may follow to name a part of the picture. */
async function readPlace(repository: string, place: string): Promise<Image> {
  const [path, crop] = place.split('#')
  if (!crop) return readPhoto(join(repository, path))
  const [left, top, width, height] = crop.split(',').map(Number)
  const frame = boxFrame({ left, top, right: left + width, bottom: top + height })
  return warp(await readImage(join(repository, path)), frame, fitted({ width, height }, 2048))
}

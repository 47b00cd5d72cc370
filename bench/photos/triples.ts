/** The real triples of the lists, read from a folder that holds each repository as `<owner>/<name>`. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Image } from '../../src/engine/core/image/image'
import { readImage } from '../../src/engine/io/image/read-image'
import { packageRoot } from '../../src/engine/package-paths'
import type { Category } from '../../src/shared/wardrobe/categories'
import { readPhoto } from '../../src/wardrobe/intake/read-photo'
import { boxFrame, fitted, warp } from '../../src/wardrobe/perception/raster'

/** No rule or threshold may be chosen on this list. */
export const HELD_OUT = 'held-out-triples.tsv'
export const LISTS = ['triples.tsv', 'second-triples.tsv', 'third-triples.tsv', 'fourth-triples.tsv', HELD_OUT]

export interface Triple {
  person: string
  model: string
  /** What is wrong with the result; empty for a good one. It is model-labelled, but FASHN's verdicts are its repository's. */
  fault: string
  list: string
  read(folder: string): Promise<{ base: Image; items: { category: Category; image: Image }[]; candidate: Image }>
}

function rowsOf(file: string): string[][] {
  const lines = readFileSync(join(packageRoot, 'bench', 'photos', file), 'utf8')
    .trim()
    .split(/\r?\n/)
  return lines.slice(1).map((line) => line.split('\t'))
}

export function listTriples(): Triple[] {
  return LISTS.flatMap((list) =>
    rowsOf(list).map(
      ([person, model, fault, repository, , photo, items, result]): Triple => ({
        person,
        model,
        fault,
        list,
        async read(folder) {
          const read = (place: string): Promise<Image> => readPlace(join(folder, repository), place)
          const pairs = items.split(';').map((item) => item.split('=') as [Category, string])
          return {
            base: await read(photo),
            items: await Promise.all(pairs.map(async ([category, place]) => ({ category, image: await read(place) }))),
            candidate: await read(result),
          }
        },
      }),
    ),
  )
}

/** A place is a path, which `#left,top,width,height` may follow to name a part of the picture. */
async function readPlace(repository: string, place: string): Promise<Image> {
  const [path, crop] = place.split('#')
  if (!crop) return readPhoto(join(repository, path))
  const [left, top, width, height] = crop.split(',').map(Number)
  const frame = boxFrame({ left, top, right: left + width, bottom: top + height })
  return warp(await readImage(join(repository, path)), frame, fitted({ width, height }, 2048))
}

/** What becomes of files that are dropped on the window. */
import { create } from 'zustand'
import { type StockKind, stockApi } from '../../shared/api/stock'
import { InputError } from '../../shared/errors'
import { LIMITS } from '../../shared/limits'
import { clientOf } from '../api/client'
import { newGarmentClient } from './client'

export const stockClient = clientOf(stockApi)

/** Counts the characters and clip packs that have been added, so that their list is loaded again. */
export const useStockRevision = create<number>(() => 0)

export async function addToStock(path: string, kind?: StockKind): Promise<StockKind | undefined> {
  const added = await stockClient.add({ path, kind })
  useStockRevision.setState((count) => count + 1, true)
  return added
}

/** Electron leaves the file where it is, so that a new export is noticed. A browser can only send a copy. */
export async function pathOfDropped(main: File, files: File[]): Promise<string> {
  const path = await window.garment?.admitDropped(main)
  if (path) return path
  const all = [main, ...files.filter((file) => file !== main)]
  if (all.reduce((bytes, file) => bytes + file.size, 0) > LIMITS.sourceBytes) {
    throw new InputError({ file: main.name, message: 'It is over 1 GB.', fix: 'Export a lighter mesh.' })
  }
  const copies = all.map(async (file) => {
    return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) }
  })
  return (await newGarmentClient.upload(await Promise.all(copies)))[0]
}

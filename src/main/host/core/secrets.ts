import * as z from 'zod'
import { jsonStore } from '../../../engine/io/files/json-store'
import type { Platform } from './platform'

const store = jsonStore('secrets.json', z.object({ encrypted: z.record(z.string(), z.string()).default({}) }))

/** Stores API keys. They reach the disk only encrypted; without a key store they last until the app closes. */
export class Secrets {
  private readonly inMemory = new Map<string, string>()

  constructor(private readonly platform: Platform) {}

  get arePersistent(): boolean {
    return this.platform.cipher?.() !== undefined
  }

  async get(name: string): Promise<string | undefined> {
    const cipher = this.platform.cipher?.()
    if (!cipher) return this.inMemory.get(name)
    const stored = (await store.read()).encrypted[name]
    return stored && cipher.decrypt(Buffer.from(stored, 'base64'))
  }

  /** Stores a secret. An empty value removes it. */
  async set(name: string, value: string): Promise<void> {
    const cipher = this.platform.cipher?.()
    if (!cipher && value) this.inMemory.set(name, value)
    else this.inMemory.delete(name)
    await store.update(({ encrypted: { [name]: _replaced, ...others } }) => ({
      encrypted: cipher && value ? { ...others, [name]: cipher.encrypt(value).toString('base64') } : others,
    }))
  }
}

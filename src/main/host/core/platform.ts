import type { MenuEntry, PickRequest } from '../../../shared/api/shell'
import type { Theme } from '../../../shared/settings'

/** What the host needs from the system. Electron has all of it; `garment ui` lacks what is optional. */
export interface Platform {
  reveal(path: string): Promise<void>
  /** Opens a page in the user's browser. The address comes from our code, never from the renderer. */
  openLink(url: string): Promise<void>
  /** Where the sample goes, and where dialogs start. */
  documentsFolder: string
  /** The system's regional format, which need not be the page's language. A browser has only the latter. */
  locale?: string
  /** Shows the system's file dialog. Where this is absent, the page shows its own. */
  pickPath?(request: PickRequest): Promise<string | undefined>
  /** Asks in a dialog of the system's own. */
  confirm?(request: { question: string; detail: string; action: string }): Promise<boolean>
  /** Returns the system's proxy for an address as a PAC result, such as `PROXY host:8080` or `DIRECT`. */
  resolveProxy?(url: string): Promise<string>
  /** Returns the system's key store, if it has one that really encrypts. */
  cipher?(): { encrypt(text: string): Buffer; decrypt(bytes: Buffer): string } | undefined
  window?: {
    setMenu(entries: MenuEntry[], onCommand: (id: string) => void): void
    setTheme(theme: Theme): void
    /** Shows progress from 0 to 1 on the taskbar. `undefined` clears it. */
    setProgress(fraction: number | undefined): void
    /** A system notice, shown only while the window is in the background. */
    notify(title: string, body: string): void
  }
}

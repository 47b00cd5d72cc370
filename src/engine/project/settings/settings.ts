import { type Settings, settingsSchema } from '../../../shared/settings'
import { type JsonStore, jsonStore } from '../../io/files/json-store'

/** The user's settings. The app writes them; the app and the CLI both read them. */
export const settingsStore: JsonStore<Settings> = jsonStore('settings.json', settingsSchema)

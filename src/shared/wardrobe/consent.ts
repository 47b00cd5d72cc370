import { PROVIDERS, type ProviderSettings } from './providers'

export const DEFAULT_TIMEOUT_SECONDS = 180

/** What the user is asked to agree to. */
export function whatIsSent({ id, baseUrl }: Pick<ProviderSettings, 'id' | 'baseUrl'>): string {
  const host = URL.canParse(baseUrl) ? new URL(baseUrl).host : baseUrl
  return `A try-on sends the body and face references, the mask, and the items' pictures and names to ${PROVIDERS[id].label} at ${host}, without metadata.`
}

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // Inline styles are allowed because CodeMirror and React Aria write style elements. Nothing they could name can be
  // fetched from elsewhere.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' blob: data:",
  "font-src 'self'",
  "connect-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

/** Sent with the page and its files, by Electron and by `garment ui` alike. */
export const PAGE_HEADERS: Record<string, string> = {
  'Content-Security-Policy': CONTENT_POLICY,
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
}

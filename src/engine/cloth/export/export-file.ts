/** A file that export has built and not yet written. */
export interface ExportFile {
  name: string
  bytes: Uint8Array
  /** What it holds, for the log. */
  summary: string
}

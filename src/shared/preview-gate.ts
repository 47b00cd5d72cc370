/** G5's light check on cloth that has no corrective shapes yet. It shows a verdict during their fit, and decides nothing. */
export const PREVIEW_GATE = 'unshaped'

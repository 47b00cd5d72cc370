import { setReadable } from '../../../engine/io/trust/reach'
import { describeProblem, type Problem } from '../../../shared/errors'
import type { Host } from './host'

/** Asks, in a dialog that the page cannot answer, for the folder that a problem needs. True once it is allowed. */
export async function askToAllow(host: Host, problem: Problem | undefined): Promise<boolean> {
  if (!problem?.folderToAllow) return false
  const isAllowed = await host.platform.confirm?.({
    question: `Let garments use the files in ${problem.folderToAllow}?`,
    detail: `${describeProblem({ ...problem, fix: undefined })}\n\nWhat it uses can end up in the GLBs that you ship.`,
    action: 'Allow this folder',
  })
  if (isAllowed) await setReadable(problem.folderToAllow, true)
  return isAllowed === true
}

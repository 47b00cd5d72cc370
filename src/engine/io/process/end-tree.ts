import { existsSync } from 'node:fs'

/** Ends a child of ours and everything that it started. A process that has already gone is no error. */
export async function endProcessTree(pid: number): Promise<void> {
  const { default: treeKill } = await import('tree-kill')
  // Parent links reach children that made a group of their own; the group reaches those whose parent has gone.
  // On Linux, tree-kill crashes its caller where there is no `ps`, as in a slim container.
  const canFollowLinks = process.platform !== 'linux' || ['/usr/bin/ps', '/bin/ps'].some(existsSync)
  const fault = canFollowLinks && (await new Promise((done) => treeKill(pid, 'SIGKILL', done)))
  const isWindows = process.platform === 'win32'
  if (isWindows && !fault) return
  try {
    // Windows has no groups. Where its taskkill is missing or blocked, the child itself can still be ended.
    process.kill(isWindows ? pid : -pid, 'SIGKILL')
  } catch {
    // There is nothing left to end.
  }
}

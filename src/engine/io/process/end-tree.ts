import { existsSync } from 'node:fs'

/** Ends a child of ours and everything that it started. A process that has already gone is no error. */
export async function endProcessTree(pid: number): Promise<void> {
  const { default: treeKill } = await import('tree-kill')
  // Parent links reach children that made a group of their own; the group reaches those whose parent has gone.
  // On Linux, tree-kill crashes its caller where there is no `ps`, as in a slim container.
  const canFollowLinks = process.platform !== 'linux' || ['/usr/bin/ps', '/bin/ps'].some(existsSync)
  if (canFollowLinks) await new Promise((done) => treeKill(pid, 'SIGKILL', done))
  if (process.platform === 'win32') return
  try {
    process.kill(-pid, 'SIGKILL')
  } catch {
    // The group is empty.
  }
}

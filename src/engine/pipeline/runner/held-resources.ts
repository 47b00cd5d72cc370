import type { Resource } from '../../core/threads/job'
import { keepAlive, unlock } from '../../io/files/lock'
import { endProcessTree } from '../../io/process/end-tree'

/** The host's list of a job's locks and child processes. The host's thread is idle, so it can always tend them. */
export class HeldResources {
  private readonly held = new Map<number, { resource: Resource; stopHeartbeat?(): void }>()

  add(id: number, resource: Resource): void {
    this.held.set(id, { resource, stopHeartbeat: resource.kind === 'lock' ? keepAlive(resource.ticket) : undefined })
  }

  forget(id: number): void {
    this.held.get(id)?.stopHeartbeat?.()
    this.held.delete(id)
  }

  /** Ends what the job left behind. Locks go last, when nothing can write under them any more. */
  async releaseAll(): Promise<void> {
    const resources = [...this.held.values()].map(({ resource }) => resource)
    for (const id of this.held.keys()) this.forget(id)
    await Promise.all(resources.map((resource) => resource.kind === 'process' && endProcessTree(resource.pid)))
    for (const resource of resources) if (resource.kind === 'lock') unlock(resource.ticket)
  }
}

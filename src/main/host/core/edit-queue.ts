import { perHost } from './host'

/**
 * Runs tasks one at a time, in the order that they were given. Reads, saves, drafts and renames share it, so that a
 * late draft cannot outlive a save or stay behind at a config's old path.
 */
export const editQueueOf = perHost((host) => {
  let last: Promise<unknown> = Promise.resolve()
  host.onClose(() => last)
  return <Result>(task: () => Promise<Result>): Promise<Result> => {
    const done = last.then(task)
    last = done.catch(() => undefined)
    return done
  }
})

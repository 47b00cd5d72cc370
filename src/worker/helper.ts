/** The entry of a helper thread, which takes a share of a crew's items: see `threads/crew.ts`. */
import { on } from 'node:events'
import { type MessagePort, parentPort } from 'node:worker_threads'
import { type HelperReply, type HelperRequest, type Task, type TaskName, takeItems } from '../engine/core/threads/task'

type AnyTask = Task<never, never, unknown>

const TASKS: Record<TaskName, () => Promise<AnyTask>> = {
  sweep: async () => (await import('../engine/measure/penetration/sweep-task')).sweepTask,
  repair: async () => (await import('../engine/cloth/repair/pose-task')).poseTask,
  pictures: async () => (await import('../engine/measure/penetration/picture-task')).pictureTask,
}

/** An error ends the thread, and the crew passes it on. */
async function serve(port: MessagePort): Promise<void> {
  const crews = new Map<number, { thread: number; beginRound: ReturnType<AnyTask['start']> }>()
  for await (const [request] of on(port, 'message') as AsyncIterable<[HelperRequest]>) {
    const { crew } = request
    const joined = crews.get(crew)
    if (request.type === 'start') {
      const task = await TASKS[request.name]()
      crews.set(crew, { thread: request.thread, beginRound: task.start(request.setup as never) })
    } else if (request.type === 'round' && joined) {
      const outputs = await takeItems(request.round, joined.thread, joined.beginRound(request.round.input as never))
      if (outputs.size > 0) port.postMessage({ crew, outputs } satisfies HelperReply)
    } else {
      crews.delete(crew)
    }
  }
}

if (parentPort) void serve(parentPort)

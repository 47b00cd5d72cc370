import * as z from 'zod'
import type { Reply } from '../../../shared/api/define'
import { toProblem } from '../../../shared/errors'
import type { Host, ServedArea } from './host'

const areas = import.meta.glob<ServedArea>('../*.ts', { eager: true, import: 'default' })

const callSchema = z.object({ area: z.string(), method: z.string(), input: z.unknown().optional() })

export type Dispatch = (call: unknown) => Promise<Reply>

/**
 * Starts every area of the API, and returns the function that handles all of the renderer's calls. That function never
 * throws.
 */
export function startAreas(host: Host): Dispatch {
  const routes = new Map<string, { schema: z.ZodType; handle(input: never): unknown }>()
  for (const { area, start } of Object.values(areas)) {
    const handlers = start(host)
    for (const [name, method] of Object.entries(area.methods)) {
      routes.set(`${area.name}.${name}`, { schema: method.input, handle: handlers[name] })
    }
  }

  return async (call) => {
    try {
      const { area, method, input } = callSchema.parse(call)
      const route = routes.get(`${area}.${method}`)
      if (!route) throw new Error(`The app has no method ${area}.${method}.`)
      const payload = route.schema.safeParse(input)
      if (!payload.success) throw new Error(`${area}.${method} refused its input: ${z.prettifyError(payload.error)}`)
      return { ok: true, value: await route.handle(payload.data as never) }
    } catch (error) {
      return { ok: false, problem: toProblem(error) }
    }
  }
}

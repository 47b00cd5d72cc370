import type * as z from 'zod'
import { create } from 'zustand'
import type { ApiEvent, Area, Method, ResultOf } from '../../shared/api/define'
import { InputError, type Problem } from '../../shared/errors'
import { connect } from './transport'

type Client<Methods extends Record<string, Method>, Events> = {
  [Name in keyof Methods]: (input: z.input<Methods[Name]['input']>) => Promise<ResultOf<Methods[Name]>>
} & {
  /** Returns the function that stops listening. */
  on<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): () => void
}

export const useConnection = create<{ lost?: Problem }>(() => ({}))

const listeners = new Set<(event: ApiEvent) => void>()

const connection = connect(({ problem }) => useConnection.setState({ lost: problem })).then((transport) => {
  transport.listen((event) => {
    for (const listener of listeners) listener(event)
  })
  return transport
})

/** An area's methods and events. A method that fails rejects with an `InputError`; `toProblem` unwraps it. */
export function clientOf<Methods extends Record<string, Method>, Events>(
  area: Area<Methods, Events>,
): Client<Methods, Events> {
  const caller = (method: string) => async (input: unknown) => {
    const reply = await (await connection).call(area.name, method, input)
    if (!reply.ok) throw new InputError(reply.problem)
    return reply.value
  }
  function on(name: string, onEvent: (payload: unknown) => void): () => void {
    const listener = (event: ApiEvent): void => {
      if (event.area === area.name && event.name === name) onEvent(event.payload)
    }
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }
  const methods = Object.fromEntries(Object.keys(area.methods).map((method) => [method, caller(method)]))
  return { ...methods, on } as Client<Methods, Events>
}

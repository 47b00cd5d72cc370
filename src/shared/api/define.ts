/** How an area of the API is declared. The host's handlers and the renderer's client both take their types from it. */
import * as z from 'zod'
import type { Problem } from '../errors'

export interface Method<Input extends z.ZodType = z.ZodType, Result = unknown> {
  input: Input
  /**
   * Exists only to carry the result's type. Results may hold typed arrays, but no functions, Maps or class instances.
   */
  result?: Result
}

export interface Area<Methods extends Record<string, Method> = Record<string, Method>, Events = unknown> {
  name: string
  methods: Methods
  /** Exists only to carry the type of the event names and their payloads. */
  events?: Events
}

export type ResultOf<M> = M extends Method<z.ZodType, infer Result> ? Result : never

/** `takes(schema).returns<Result>()` declares a method. The host checks every payload against the schema. */
export function takes<Input extends z.ZodType>(
  input: Input,
): { returns<Result = void>(): Method<Input, NoInfer<Result>> } {
  return { returns: () => ({ input }) }
}

/** `defineArea('runs', methods).emits<Events>()` declares an area; without events, leave the type argument out. */
export function defineArea<Methods extends Record<string, Method>>(
  name: string,
  methods: Methods,
): { emits<Events = unknown>(): Area<Methods, Events> } {
  return { emits: () => ({ name, methods }) }
}

export const nothing = z.void()

/** A path from the renderer. A handler passes it through `host.access.check` before it touches the disk. */
export const pathText = z.string().min(1).max(32_767)

export const garmentRef = z.object({ configPath: pathText })

export type Reply = { ok: true; value: unknown } | { ok: false; problem: Problem }

export interface ApiEvent {
  area: string
  name: string
  payload: unknown
}

/** What carries the API: the preload script in Electron, HTTP in a browser. */
export interface Transport {
  call(area: string, method: string, input: unknown): Promise<Reply>
  listen(listener: (event: ApiEvent) => void): void
}

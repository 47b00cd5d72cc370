/** Each `find` gives a program if there is one. Each `require` says how to get it if there is none. */
import { InputError } from '../../../shared/errors'
import type { RunRequest } from '../../../shared/events'
import { TOOLS } from '../../../shared/tools'
import { BASH } from './bash'
import { BLENDER } from './blender'
import { GODOT } from './godot'
import { locate, type Program, type Tool } from './locate'
import { PYTHON } from './python'

export type { Tool }

export async function findBlender(): Promise<Tool | undefined> {
  return (await locate(BLENDER)).tool
}

export async function findPython(): Promise<Tool | undefined> {
  return (await locate(PYTHON)).tool
}

export async function findGodot(): Promise<Tool | undefined> {
  return (await locate(GODOT)).tool
}

/** Returns Blender, or throws an error that says how to get it. `context` may be a `StepContext`. */
export function requireBlender(context?: { request?: Pick<RunRequest, 'blender'> }): Promise<Tool> {
  return requireProgram(BLENDER, context?.request?.blender)
}

export function requirePython(): Promise<Tool> {
  return requireProgram(PYTHON)
}

export function requireBash(): Promise<Tool> {
  return requireProgram(BASH)
}

export function requireGodot(): Promise<Tool> {
  return requireProgram(GODOT)
}

async function requireProgram(program: Program, explicit?: string): Promise<Tool> {
  const { tool, source, problem } = await locate(program, { explicit })
  if (tool) return tool
  const { name, howToGet } = TOOLS[program.id]
  if (source) throw new InputError({ message: `${name} cannot be used. ${problem}`, fix: `Correct ${source}.` })
  throw new InputError({ message: `${name} was not found.${problem ? ` ${problem}` : ''}`, fix: howToGet })
}

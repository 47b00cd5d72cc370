export interface Problem {
  /** What is wrong, as one sentence. */
  message: string
  file?: string
  /** Where in the file: `line 12`, or a key such as `parts.Skirt.tris`. */
  place?: string
  /** What the user can do about it. */
  fix?: string
  /** The folder that the user can allow, where that is all it takes. */
  folderToAllow?: string
}

/** A fault in the user's files or set-up. It is shown without a stack trace, and the CLI exits with 3. */
export class InputError extends Error {
  override readonly name = 'InputError'

  constructor(readonly problem: Problem) {
    super(describeProblem(problem))
  }
}

export function describeProblem({ message, file, place, fix }: Problem): string {
  const where = [file, place].filter(Boolean).join(', ')
  return `${where ? `${where}: ` : ''}${message}${fix ? ` ${fix}` : ''}`
}

/** The problem that any thrown value stands for. */
export function toProblem(error: unknown): Problem {
  if (error instanceof InputError) return error.problem
  return { message: error instanceof Error ? error.message : String(error) }
}

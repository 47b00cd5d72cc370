import { InputError } from '../../../shared/errors'

/** For `catch`: a file that cannot be used gives nothing, and any other error is thrown again. */
export function unlessBadInput(error: unknown): undefined {
  if (!(error instanceof InputError)) throw error
}

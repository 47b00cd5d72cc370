/** Starting Git Bash on Windows, which splits and decodes its command line by its own rules. */
import type { SpawnOptions } from 'node:child_process'

const LOCALE_VARIABLES = /^(LC_ALL|LC_CTYPE|LANG)$/i

export interface Launch {
  args: string[]
  options: Pick<SpawnOptions, 'env' | 'argv0' | 'windowsVerbatimArguments'>
}

/**
 * Node quotes an argument only for a space or a double quote. Bare, an apostrophe would swallow the arguments after
 * it, and braces and wildcards would expand. With no locale, letters outside the system's code page would be lost.
 */
export function msysLaunch(file: string, args: string[], env: NodeJS.ProcessEnv): Launch {
  const hasLocale = Object.entries(env).some(([name, value]) => value && LOCALE_VARIABLES.test(name))
  return {
    args: args.map((text) => `"${text.replace(/["\\]/g, '\\$&')}"`),
    options: {
      env: hasLocale ? env : { ...env, LC_CTYPE: 'C.UTF-8' },
      argv0: `"${file}"`,
      windowsVerbatimArguments: true,
    },
  }
}

#!/usr/bin/env node
import { warmUp } from './shared-worker'

// The worker boots on another core while this thread loads the commands.
warmUp(process.argv[2])
const { runProgram } = await import('./program')
await runProgram(process.argv.slice(2))

#!/usr/bin/env node
import { warmUp } from './shared-worker'
import { tuneV8ForShortRuns } from './tune-v8'

// The worker boots on another core while this thread loads the commands.
tuneV8ForShortRuns()
warmUp(process.argv[2])
const { runProgram } = await import('./program')
await runProgram(process.argv.slice(2))

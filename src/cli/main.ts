#!/usr/bin/env node
import { enableCompileCache } from '../worker/compile-cache'
import { leaveEarly, warmUp } from './shared-worker'

// The worker boots on another core while this thread loads the commands.
warmUp(process.argv[2])
enableCompileCache()
void import('./program')
  .then(({ runProgram }) => runProgram(process.argv.slice(2)))
  .then(() => leaveEarly(process.argv[2]))

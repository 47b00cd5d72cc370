#!/usr/bin/env node
import { setEnvironmentData } from 'node:worker_threads'
import { RUNS_ARE_SHORT } from '../engine/pipeline/job'
import { leaveEarly, warmUp } from './shared-worker'

setEnvironmentData(RUNS_ARE_SHORT, true)
// The worker boots on another core while this thread loads the commands.
warmUp(process.argv[2])
void import('./program')
  .then(({ runProgram }) => runProgram(process.argv.slice(2)))
  .then(() => leaveEarly(process.argv[2]))

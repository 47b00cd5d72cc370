import { configSchema } from '../../src/shared/config/schema'

/**
 * A `StepContext` that keeps everything in memory, for testing one stage or gate.
 *
 * `config` is raw: the schema's defaults are filled in. What the step did is in `written` (path to data), `logs`,
 * `dependencies`, `placed` and `recorded`. Any other option replaces the context's field of that name.
 */
export function stepContext({ config = {}, body = undefined, checkpoints = {}, ...fields } = {}) {
  const seen = { written: new Map(), logs: [], dependencies: [], placed: [], recorded: {} }
  const given = (value, name) => value ?? Promise.reject(new Error(`The test gave no ${name}.`))
  return {
    config: configSchema.parse({ name: 'garment', body: 'body.glb', parts: {}, ...config }),
    configPath: 'configs/garment.json',
    workspace: '.',
    workDir: 'work/garment',
    request: { configPath: 'configs/garment.json' },
    drawsPictures: true,
    signal: new AbortController().signal,
    log: (level, message, concern) => seen.logs.push({ level, message, concern }),
    progress: () => {},
    body: async () => given(body, 'body'),
    checkpoint: async (stage) =>
      given(checkpoints[stage] ?? (stage === 'correctives' ? checkpoints.skin : undefined), `${stage} checkpoint`),
    dependOn: (path) => seen.dependencies.push(path),
    write: async (path, data) => void seen.written.set(path, data),
    adopt: async () => {},
    place: async (path, destination) => void seen.placed.push({ path, destination }),
    trackProcess: () => () => {},
    record: (key, value) => Object.assign(seen.recorded, { [key]: value }),
    ...seen,
    ...fields,
  }
}

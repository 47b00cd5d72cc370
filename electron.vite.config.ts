import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { chunkGroups } from './scripts/chunk-groups'
import { engineBuildId } from './scripts/engine-build-id'

export default defineConfig({
  // The app's main process, the CLI and the engine's worker are entries of one build, so they share its chunks.
  main: {
    define: { __ENGINE_BUILD__: JSON.stringify(engineBuildId()) },
    build: {
      target: 'node20',
      rolldownOptions: {
        checks: { ineffectiveDynamicImport: false },
        input: {
          index: 'src/main/index.ts',
          cli: 'src/cli/main.ts',
          worker: 'src/worker/worker.ts',
          helper: 'src/worker/helper.ts',
        },
        // Chunks stay beside the entries: `engine/package-paths.ts` counts on that depth.
        output: {
          entryFileNames: '[name].js',
          // Vite would turn each top-level `const` into a `var`, whose value V8 cannot fold into a hot loop.
          topLevelVar: false,
          // Without a hash in its name, a chunk replaces its older self in Node's compile cache.
          chunkFileNames: '[name].chunk.js',
          codeSplitting: { groups: chunkGroups },
        },
      },
    },
  },
  // A sandboxed preload script must be CommonJS.
  preload: { build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } } },
  renderer: { plugins: [react()], build: { target: 'chrome130', minify: true, chunkSizeWarningLimit: 1500 } },
})

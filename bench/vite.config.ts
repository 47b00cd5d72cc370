import { defineConfig } from 'vite'
import manifest from '../package.json' with { type: 'json' }
import { engineBuildId } from '../scripts/engine-build-id.ts'

/** Bundles the benchmarks as the product is bundled, two folders below the root as `package-paths.ts` needs. */
export default defineConfig({
  logLevel: 'warn',
  define: { __ENGINE_BUILD__: JSON.stringify(engineBuildId()) },
  ssr: {
    noExternal: true,
    external: [...Object.keys(manifest.dependencies), '@playwright/test', 'axe-core', 'vitest'],
  },
  build: {
    ssr: 'bench/main.ts',
    outDir: '.cache/bench',
    target: 'node20',
    rolldownOptions: { output: { chunkFileNames: '[name]-[hash].js', topLevelVar: false } },
  },
})

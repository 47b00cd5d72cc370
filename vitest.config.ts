import { defineConfig } from 'vitest/config'

const APP_TESTS = 'test/{app/*,package/packaged-app}.test.ts'

export default defineConfig({
  define: { __ENGINE_BUILD__: JSON.stringify('test') },
  test: {
    globalSetup: 'test/helpers/global-setup.ts',
    testTimeout: 300_000,
    hookTimeout: 300_000,
    projects: [
      {
        extends: true,
        test: { name: 'engine', include: ['test/**/*.test.ts'], exclude: [APP_TESTS], maxWorkers: '100%' },
      },
      // Windows draw with software WebGL, so they run last and one at a time.
      {
        extends: true,
        test: { name: 'app', include: [APP_TESTS], fileParallelism: false, sequence: { groupOrder: 1 } },
      },
    ],
  },
})

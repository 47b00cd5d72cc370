import { defineConfig } from 'vitest/config'

export default defineConfig({
  define: { __ENGINE_BUILD__: JSON.stringify('test') },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/helpers/global-setup.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})

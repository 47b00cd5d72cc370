/** Set by the build; see `scripts/engine-build-id.ts`. */
declare const __ENGINE_BUILD__: string

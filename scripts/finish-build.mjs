// The second half of `npm run build`: what ships beside the bundles.
import { vendorFiles } from './build/vendor.mjs'

await vendorFiles()

// The second half of `npm run build`: what ships beside the bundles.
import { chmod, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { NOTICES_FILE, thirdPartyNotices } from './build/notices.mjs'
import { vendorFiles } from './build/vendor.mjs'

await Promise.all([vendorFiles(), writeFile(join('out', NOTICES_FILE), thirdPartyNotices())])
// npm does this only when it makes a link, and a global install from git has made that already.
await chmod(join('out', 'main', 'cli.js'), 0o755)

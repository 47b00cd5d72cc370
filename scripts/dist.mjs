// `npm run dist`: packages the build for Windows. The options are in docs/install.md.
import { mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Command, Option } from 'commander'
import { Arch, build, Platform } from 'electron-builder'
import { builderConfig } from './packaging/builder-config.mjs'
import { stage } from './packaging/stage.mjs'

const SYSTEMS = {
  win32: { system: Platform.WINDOWS, targets: ['nsis', 'zip'] },
  linux: { system: Platform.LINUX, targets: ['dir'] },
}
const toPath = (path) => resolve(path)

const command = new Command('npm run dist --')
  .addOption(
    new Option('--platform <name>', 'the system to package for').choices(Object.keys(SYSTEMS)).default('win32'),
  )
  .addOption(new Option('--target <kind...>', 'what to make').choices(['nsis', 'zip', 'dir']))
  .option('--output <folder>', 'where to put it', toPath, resolve('dist'))
  .option('--node <file>', "that system's x64 Node, for the garment command (default: this one)", toPath)
  .option('--electron <folder>', 'an unpacked Electron to use instead of downloading one', toPath)
  .option('--electron-version <version>', 'its version')
  .parse()
const { platform, target, node, ...options } = command.opts()

if (!node && (platform !== process.platform || process.arch !== 'x64')) {
  command.error(`The package holds a Node for ${platform} x64. Build on that system, or name one with --node.`)
}

const folder = await realpath(await mkdtemp(join(tmpdir(), 'garment-dist-')))
try {
  const staged = await stage(folder, { platform, node: node ?? process.execPath })
  const { system, targets } = SYSTEMS[platform]
  await build({
    targets: system.createTarget(target ?? targets, Arch.x64),
    config: builderConfig({ staged, ...options }),
    publish: 'never',
  })
} finally {
  await rm(folder, { recursive: true, force: true, maxRetries: 3 })
}

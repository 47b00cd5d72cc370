/**
 * Gets a checkout ready to build during `npm install`. Only a global install from git needs anything: npm passes
 * `--global` on to the install that should fetch the build tools. That one fetches none, and puts a link to its
 * temporary clone where the package is about to be unpacked.
 */
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { basename, join } from 'node:path'

const { npm_execpath, npm_config_global_prefix, npm_package_name, _PACOTE_NO_PREPARE_ } = process.env
const root = realpathSync('.')

function installBuildTools() {
  const here = ['--global=false', '--location=project', `--prefix=${root}`]
  const args = ['ci', ...here, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']
  execFileSync(process.execPath, [npm_execpath, ...args], { stdio: ['ignore', 'ignore', 'inherit'] })
}

/** Left alone, the package would be unpacked through the link, and deleted with the clone. */
function replaceLinkToClone() {
  const lib = process.platform === 'win32' ? '.' : 'lib'
  const installed = join(npm_config_global_prefix, lib, 'node_modules', npm_package_name)
  if (!existsSync(installed) || realpathSync(installed) !== root) return
  unlinkSync(installed)
  mkdirSync(installed)
}

if (!existsSync(join('node_modules', 'electron-vite'))) installBuildTools()
// npm prepares its clone twice. The first time, with this variable set, it still needs the link.
if (basename(root).startsWith('git-clone') && !_PACOTE_NO_PREPARE_) replaceLinkToClone()

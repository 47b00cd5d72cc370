import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { packagesNamedInSource, readManifest, withDependencies } from './shipped-packages.mjs'

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.txt'

const STANDARD_TEXTS = join('build', 'licenses')
const RULE = `\n\n${'='.repeat(100)}\n`

/** Bundled though nothing depends on it: `debug` loads it if it is there. */
const UNDECLARED = ['supports-color']

/** What a package holds that its own licence files do not speak of. */
const REMARKS = {
  '@mediapipe/pose': "Google's BlazePose person detector and pose landmark models, unchanged.",
  '@mediapipe/face_mesh': "Google's BlazeFace face detector and Face Mesh landmark models, unchanged.",
  '@litertjs/core': "Google's LiteRT, compiled to WebAssembly.",
  draco3dgltf: "Google's Draco, compiled to WebAssembly.",
  libsql: 'Holds libSQL, a fork of SQLite, which is in the public domain.',
  '@libsql/win32-x64-msvc': "The desktop app adds Microsoft's redistributable vcruntime140.dll, under its own terms.",
  watlas: 'Holds xatlas, Copyright (c) Jonathan Young, under the MIT licence, compiled to WebAssembly.',
  sharp:
    'Uses libvips under the LGPL, as a library that you may replace. Source: https://github.com/lovell/sharp-libvips',
}

const readText = (...path) =>
  readFileSync(join(...path), 'utf8')
    .replaceAll('\r\n', '\n')
    .trim()

/**
 * The licences of all that is bundled, copied or installed. Native packages differ from system to system, so
 * `installedRoot` names the folder whose `node_modules` has the ones that ship.
 */
export function thirdPartyNotices(installedRoot = '.') {
  const installed = Object.keys(readManifest(installedRoot).dependencies)
  // The npm package of Electron is only its downloader, and the WebAssembly sharp counts where it is installed.
  const unbundled = [...installed, 'electron', '@img/sharp-wasm32']
  const bundled = [...packagesNamedInSource(), ...UNDECLARED].filter((name) => !unbundled.includes(name))
  const folders = [...withDependencies(bundled, '.'), ...withDependencies(installed, installedRoot)]
  return `${[
    'Garment Studio includes the software, fonts and models below. Standard licence texts are at the end.\n\n' +
      'The desktop app also includes Electron, Chromium and Node.js. Their notices are LICENSE.electron.txt and\n' +
      'LICENSES.chromium.html, beside the program.',
    'The clothes parser was fitted to the Clothing Co-Parsing data set of Wei Yang, Ping Luo and Liang Lin (Apache-2.0).\n' +
      "It was also fitted to Alexey Grigorev's clothing data set (CC0 1.0), and runs on Meta's DINOv2 (Apache-2.0).\n" +
      "The embeddings of garment phrases were made with Google's SigLIP (Apache-2.0). Both networks are downloaded on first use.",
    ...[...new Set(folders.map(noticeOf))].sort(),
    `MIT\n\n${readText('LICENSE').replace(/^[\s\S]*?(?=Permission)/, '')}`,
    ...readdirSync(STANDARD_TEXTS).map((file) => `${basename(file, '.txt')}\n\n${readText(STANDARD_TEXTS, file)}`),
  ].join(RULE)}\n`
}

function noticeOf(folder) {
  const { name, version, license, author, homepage, repository } = readManifest(folder)
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice|third.?party)/i.test(entry.name))
    .map((entry) => readText(folder, entry.name))
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be shipped.`)
  // sharp's binary packages list the libraries inside them in their README.
  if (name.startsWith('@img/sharp-')) texts.push(readText(folder, 'README.md'))
  const facts = [
    `${name} ${version}`,
    license && `Licence: ${license}`,
    author && `By: ${author.name ?? author}`,
    homepage ?? repository?.url ?? repository,
    REMARKS[name],
  ]
  return [facts.filter(Boolean).join('\n'), ...texts].join('\n\n')
}

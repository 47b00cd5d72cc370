import { cp, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { readManifest } from '../build/shipped-packages.mjs'

const FUSES = {
  runAsNode: false,
  enableNodeOptionsEnvironmentVariable: false,
  enableNodeCliInspectArguments: false,
  grantFileProtocolExtraPrivileges: false,
  enableCookieEncryption: true,
  enableEmbeddedAsarIntegrityValidation: true,
  onlyLoadAppFromAsar: true,
}

/** electron-builder's settings for a staged app. `electron` is a folder to use in place of the official download. */
export function builderConfig({ staged, output, electron, electronVersion }) {
  const { author, version } = readManifest('.')
  return {
    // `main/index.ts` gives Windows the same id.
    appId: 'studio.garment.app',
    copyright: `Copyright © ${author}`,
    directories: { app: staged.app, output },
    electronDist: electron,
    electronVersion: electronVersion ?? readManifest('node_modules/electron').version,
    electronLanguages: ['en-US', 'en-GB'],
    electronFuses: FUSES,
    publish: null,
    // `false` says that the modules are seen to: none is rebuilt, and none goes into the archive.
    beforeBuild: () => false,
    async afterExtract({ appOutDir }) {
      // A folder of Electron comes with an app of its own.
      for (const name of ['app', 'default_app.asar'])
        await rm(join(appOutDir, 'resources', name), { recursive: true, force: true })
    },
    afterPack: ({ appOutDir }) => cp(staged.beside, appOutDir, { recursive: true }),
    win: { icon: staged.icon, artifactName: `Garment-Studio-${version}-portable.zip` },
    nsis: {
      artifactName: `Garment-Studio-${version}-setup.exe`,
      oneClick: true,
      perMachine: false,
      packElevateHelper: false,
      differentialPackage: false,
      include: resolve('build', 'installer.nsh'),
    },
    linux: { executableName: 'garment-studio', category: 'Graphics' },
  }
}

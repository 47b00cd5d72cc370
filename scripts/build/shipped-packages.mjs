import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'

export const readManifest = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))

/** The declared packages that the source names. It reads the source, as no one bundle has the workers and fonts too. */
export function packagesNamedInSource() {
  const source = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(tsx?|css)$/.test(file))
    .map((file) => readFileSync(join('src', file), 'utf8'))
    .join('\n')
  const { dependencies, devDependencies } = readManifest('.')
  const isNamed = (name) => [`'${name}'`, `'${name}/`, `"${name}/`].some((quoted) => source.includes(quoted))
  return Object.keys({ ...dependencies, ...devDependencies }).filter(isNamed)
}

/** The folders of these packages and of all that they depend on, as installed under `root`. */
export function withDependencies(names, root) {
  const folders = new Set()
  const visit = (name, from) => {
    const folder = findPackage(name, from)
    if (!folder || folders.has(folder) || name.startsWith('@types/')) return
    folders.add(folder)
    const { dependencies, optionalDependencies } = readManifest(folder)
    for (const needed of Object.keys({ ...dependencies, ...optionalDependencies })) visit(needed, folder)
  }
  for (const name of names) visit(name, resolve(root))
  return [...folders]
}

/** Node's own search would refuse packages that do not export their manifest. Other systems' packages are absent. */
function findPackage(name, from) {
  const folder = join(from, 'node_modules', name)
  if (existsSync(folder)) return folder
  return dirname(from) === from ? undefined : findPackage(name, dirname(from))
}

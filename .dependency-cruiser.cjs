/** The layers of docs/architecture.md. `npm run lint` fails on an import that points the wrong way. */

/** Each layer of the engine imports only from those before it. */
const ENGINE = ['core', 'io', 'measure', 'cloth', 'project', 'adapters', 'pipeline', 'services']

/** What each folder of `src` may import, beside itself and `shared`. */
const MAY_IMPORT = {
  shared: [],
  engine: [],
  wardrobe: ['engine'],
  worker: ['engine', 'wardrobe'],
  main: ['engine', 'wardrobe', 'worker'],
  cli: ['engine', 'wardrobe', 'worker', 'main/host'],
  preload: [],
}

const anyOf = (names) => `(${names.join('|')})`
const rule = (name, from, to) => ({ name, severity: 'error', from, to })

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, others]) =>
      rule(
        `${folder}-imports`,
        { path: `^src/${folder}/` },
        { path: '^src/', pathNot: `^src/${anyOf([folder, 'shared', ...others])}/` },
      ),
    ),
    ...ENGINE.slice(0, -1).map((layer, index) =>
      rule(
        `${layer}-imports-a-higher-layer`,
        { path: `^src/engine/${layer}/` },
        { path: `^src/engine/${anyOf(ENGINE.slice(index + 1))}/` },
      ),
    ),
    {
      ...rule('cycle-between-folders', { path: '^src/engine/[^/]+/[^/]+$' }, { circular: true }),
      scope: 'folder',
    },
    rule(
      'wardrobe-reaches-garments-only-through-its-workspace-folder',
      { path: '^src/wardrobe/', pathNot: '^src/wardrobe/workspace/' },
      { path: `^src/engine/${anyOf(ENGINE.slice(3))}/` },
    ),
    rule(
      'cloth-and-measure-know-no-config',
      { path: '^src/engine/(core|io|measure|cloth)/' },
      { path: '^src/shared/config/schema' },
    ),
    rule('core-does-no-io', { path: '^src/engine/core/' }, { path: '^(node:)?(fs|child_process|http|net)(/|$)' }),
    rule('no-node-in-the-page', { path: '^src/(shared|preload)/' }, { dependencyTypes: ['core'] }),
    rule(
      'electron-only-in-the-shell',
      { path: '^src/', pathNot: '^src/(main/(electron/|index)|preload/)' },
      { path: 'node_modules/electron/' },
    ),
  ],
  options: {
    parser: 'swc',
    // This parser cannot read TSX, so biome.json holds the renderer's rule.
    exclude: '^src/renderer/',
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
}

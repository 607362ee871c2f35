/** @type {import('dependency-cruiser').IConfiguration} */
module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'each-process-imports-itself-and-shared',
      severity: 'error',
      from: { path: '^(main|renderer|cli|shared|workers/[^/]+|editors/[^/]+)/' },
      to: { path: '^(main|renderer|cli|workers|editors|tests|scripts)/', pathNot: '^$1/' },
    },
    {
      name: 'only-the-store-imports-migrations',
      severity: 'error',
      from: { pathNot: '^(main/store|migrations)/' },
      to: { path: '^migrations/' },
    },
    {
      name: 'migrations-stand-alone',
      comment: 'A released migration must not change when the code around it does.',
      severity: 'error',
      from: { path: '^migrations/' },
      to: { path: '^(main|renderer|cli|workers|shared)/' },
    },
    {
      name: 'no-node-in-browser-code',
      severity: 'error',
      from: { path: '^(renderer|shared)/', pathNot: ['^shared/node/', '^renderer/vite[.]config'] },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'no-shared-node-in-browser-code',
      severity: 'error',
      from: { path: '^(renderer|shared)/', pathNot: '^shared/node/' },
      to: { path: ['^shared/node/', 'node_modules/ajv/'] },
    },
    {
      name: 'only-the-desktop-host-imports-electron',
      comment: 'Importing electron under plain Node starts a download.',
      severity: 'error',
      from: { pathNot: '^main/hosts/desktop/' },
      to: { path: 'node_modules/electron/' },
    },
    {
      name: 'nothing-imports-the-desktop-host',
      severity: 'error',
      from: { pathNot: '^main/hosts/desktop/' },
      to: { path: '^main/hosts/desktop/' },
    },
    {
      name: 'only-the-extension-imports-vscode',
      comment: 'Its core is tested without an editor.',
      severity: 'error',
      from: { pathNot: '^editors/vscode/src/[^/]+$' },
      to: { path: ['^vscode$', 'node_modules/@types/vscode/'] },
    },
    {
      name: 'editors-reach-the-broker-by-the-command-line',
      severity: 'error',
      from: { path: '^editors/' },
      to: { path: '^shared/(node|rpc)/' },
    },
    {
      name: 'only-the-renderer-imports-vue',
      severity: 'error',
      from: { pathNot: '^renderer/' },
      to: { path: 'node_modules/vue/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};

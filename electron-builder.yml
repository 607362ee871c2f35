# docs/desktop.md explains the layout. `npm run bench -- package` tests it.
appId: dev.forgepilot.app
productName: ForgePilot
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: packaging
icon: renderer/ui/logo.svg
# The app does not update itself.
publish: null
extraMetadata:
  author: ForgePilot
  # Without the field, a .deb is refused in any clone that does not come from a well-known host.
  homepage: ''
  # Linux desktops match a window with its launcher by this name.
  desktopName: forgepilot-desktop.desktop

# Only these and the production dependencies are packed: not the private Node, and not the sources.
files:
  - dist/{desktop,preload,renderer,agent,exec,indexer}/**
  - dist/build.json
  - '!dist/*/licenses.json'
  - '!node_modules/node-pty/**'
  - '!node_modules/better-sqlite3/{deps,src}/**'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
  - '!node_modules/@anthropic-ai/sandbox-runtime/vendor/srt-win/**'
  - '!node_modules/@anthropic-ai/sandbox-runtime/vendor/seccomp/!(${arch})/**'
# Every native module is N-API and ships its prebuilds.
npmRebuild: false
# Workers and threads run from real files, and so must all that they load.
asarUnpack:
  - dist/{agent,exec,indexer}/**
  - node_modules/**
extraResources:
  - LICENSE
  - from: dist/THIRD-PARTY-NOTICES.md
    to: THIRD-PARTY-NOTICES.md
  # The app's own manifest is in the archive, where a worker does not look.
  - from: packaging/workers.json
    to: app.asar.unpacked/package.json
  # node-pty adds ".unpacked" to any "app.asar" in its helper's path, so it lies one folder up, where Node also looks.
  - from: node_modules/node-pty
    to: node_modules/node-pty
    filter:
      - package.json
      - lib/**/*.js
      - prebuilds/${platform}-${arch}/**
      - '!**/*.{pdb,test.js}'

electronFuses:
  # Workers are utility processes, and nothing calls `child_process.fork` under Electron.
  runAsNode: false
  enableNodeCliInspectArguments: false
  # Off, it would also drop NODE_EXTRA_CA_CERTS, which a model server behind a company's own authority needs.
  enableNodeOptionsEnvironmentVariable: true
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false
  # The page has no cookies, and their key would cost a keychain prompt.
  enableCookieEncryption: false
  # Flipping a fuse breaks Electron's signature, and Apple silicon runs nothing without one.
  resetAdHocDarwinSignature: true

# Signs with CSC_LINK and CSC_KEY_PASSWORD, and notarises with APPLE_ID, APPLE_APP_SPECIFIC_PASSWORD and APPLE_TEAM_ID.
mac:
  target: dmg
  category: public.app-category.developer-tools
  hardenedRuntime: true
  entitlements: packaging/entitlements.mac.plist
  entitlementsInherit: packaging/entitlements.mac.plist
  notarize: true

# Signs with WIN_CSC_LINK and WIN_CSC_KEY_PASSWORD.
win:
  target: nsis
nsis:
  oneClick: false
  perMachine: false
  allowToChangeInstallationDirectory: true

linux:
  target: [AppImage, deb]
  category: Development
  # `forgepilot` is the command line.
  executableName: forgepilot-desktop
  syncDesktopName: true
  maintainer: ForgePilot <forgepilot@localhost>
appImage:
  # The default turns Chromium's sandbox off.
  executableArgs: []
deb:
  depends:
    - git
    - libgtk-3-0
    - libnotify4
    - libnss3
    - libgbm1
    # On Ubuntu 24.04 the older name is also provided by a package that is not ALSA.
    - libasound2t64 | libasound2
    - libatspi2.0-0
    - libsecret-1-0
    - xdg-utils
  recommends: [bubblewrap, socat]

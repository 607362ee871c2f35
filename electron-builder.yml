appId: dev.forgepilot.app
productName: ForgePilot
directories:
  output: release
# Only `dist` and the production dependencies are packed: not the private Node, and not the sources.
files:
  - dist/**
  - '!dist/{cli,broker,vscode}/**'
  - '!dist/sources.sha256'
  - '!node_modules/better-sqlite3/{deps,src}/**'
  - '!node_modules/@anthropic-ai/sandbox-runtime/vendor/srt-win/**'
  # Of the grammars, only the WebAssembly of those in use is loaded.
  - '!node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-{bash,css,ini,php,powershell,regex,ruby}.wasm'
  - '!node_modules/@tree-sitter-grammars/*/{src,prebuilds,bindings}/**'
  - '!node_modules/npm-check-updates/**'
  - '!node_modules/node-pty/{src,deps,third_party}/**'
  - '!node_modules/node-pty/**/*.pdb'
# Every native module is N-API and ships its prebuilds.
npmRebuild: false
# The system cannot load a library or start a program from inside an archive.
asarUnpack:
  - '**/*.node'
  - node_modules/@vscode/ripgrep*/**
  - node_modules/sqlite-vec-*/**
  # It starts spawn-helper on macOS, and OpenConsole.exe and a thread of its own on Windows.
  - node_modules/node-pty/**
  - node_modules/@anthropic-ai/sandbox-runtime/**
  - node_modules/{@pondwader/socks5-server,node-forge,zod}/**
  - dist/{agent,exec,indexer}/**
  # Nor does a thread of the indexer look into one, for its own code or for what that loads.
  - node_modules/{piscina,web-tree-sitter}/**
  - node_modules/@napi-rs/nice*/**
  - node_modules/@vscode/tree-sitter-wasm/**
  - node_modules/@tree-sitter-grammars/**
  - node_modules/@parcel/watcher*/**
  - node_modules/sqlite-vec*/**
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
linux:
  target: AppImage
  category: Development

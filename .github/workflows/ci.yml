name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: npm test

  electron:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: npm run fetch-electron
      - name: Install the browser that a few specs open beside the app
        run: npx playwright install chromium
      - name: Run the specs under Electron
        run: npx playwright test --workers=1
        env:
          FORGEPILOT_E2E_HOST: desktop
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: electron-results-${{ matrix.os }}
          path: test-results

  installers:
    strategy:
      fail-fast: false
      matrix:
        # Native packages are installed for the runner's own processor, so each installer is built on its own kind.
        os: [ubuntu-24.04, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - name: Package without signing
        if: github.ref_type != 'tag'
        run: npm run package
      - name: Package, sign and notarise
        if: github.ref_type == 'tag'
        run: npm run package
        env:
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.CSC_LINK || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.CSC_KEY_PASSWORD || '' }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          WIN_CSC_LINK: ${{ secrets.WIN_CSC_LINK }}
          WIN_CSC_KEY_PASSWORD: ${{ secrets.WIN_CSC_KEY_PASSWORD }}
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ matrix.os }}
          if-no-files-found: error
          path: |
            release/*.dmg
            release/*.exe
            release/*.AppImage
            release/*.deb
      - name: Install the app and use it
        timeout-minutes: 10
        run: |
          case "$RUNNER_OS" in
            Linux)
              sudo apt-get install --yes ./release/*.deb
              app=/usr/bin/forgepilot-desktop
              ;;
            macOS)
              hdiutil attach release/*.dmg -mountpoint "$RUNNER_TEMP/image"
              ditto "$RUNNER_TEMP/image/ForgePilot.app" /Applications/ForgePilot.app
              app=/Applications/ForgePilot.app/Contents/MacOS/ForgePilot
              ;;
            Windows)
              installer=(release/*.exe)
              MSYS_NO_PATHCONV=1 "${installer[0]}" /S /currentuser
              app="$(cygpath "$LOCALAPPDATA")/Programs/ForgePilot/ForgePilot.exe"
              ;;
          esac
          export FORGEPILOT_HOME="$RUNNER_TEMP/home"
          "$app" &
          pid=$!
          # Sooner, the command line would start a broker of its own.
          until [ -f "$FORGEPILOT_HOME/run/broker.json" ]; do
            kill -0 "$pid"
            sleep 1
          done
          node dist/cli/index.js index
          node dist/cli/index.js symbols WorkbenchWindow | grep window.ts
          node dist/cli/index.js stop
          wait "$pid"

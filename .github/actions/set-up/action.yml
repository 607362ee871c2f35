name: Set up
description: Installs Node and what the tests need of the system, and builds

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 24
        cache: npm
    - name: Install the sandbox, a keyring and a display
      if: runner.os == 'Linux'
      shell: bash
      run: |
        sudo apt-get update -qq
        sudo apt-get install -qq --yes --no-install-recommends bubblewrap socat dbus gnome-keyring xvfb
        # Both bubblewrap and Chromium's sandbox need user namespaces, which Ubuntu restricts.
        sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
        Xvfb :99 -screen 0 1920x1080x24 >/dev/null 2>&1 &
        echo DISPLAY=:99 >>"$GITHUB_ENV"
    - run: npm run build
      shell: bash

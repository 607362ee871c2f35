export const sandbox = {
  sandbox: {
    confined: {
      'read-only':
        'Commands run in a sandbox ({mechanism}): they write only temporary files, and cannot read credentials.',
      'workspace-write':
        'Commands run in a sandbox ({mechanism}): they write only the task’s files, and cannot read credentials.',
      container:
        'Commands run in a {mechanism} container of {image}: they write only the task’s files, and cannot read credentials.',
    },
    network: {
      none: 'They have no network.',
      approved: 'They have no network, except for installs and other uses that you approve.',
      domains: 'They have no network, except for {domains} and for installs and other uses that you approve.',
    },
    unconfined: 'Commands will run unconfined, with all your files, credentials and network.',
    cannotRun: 'No command can run.',
    problems: {
      fullAccess: 'This project’s sandbox level is “full-access”.',
      missingPrograms:
        'The sandbox needs {cause}, which this machine lacks. Install with your package manager, as in “apt install bubblewrap socat”.',
      blocked:
        'bubblewrap cannot make a sandbox here ({cause}). Allow unprivileged user namespaces; on Ubuntu, give bwrap an AppArmor profile that permits “userns”.',
      unsupported:
        'ForgePilot has no sandbox for this system. Run it under WSL 2, or choose the sandbox level “container”.',
      noEngine: 'Neither Docker nor Podman is installed. Install one, or choose another sandbox level.',
      noImage: 'No container image is set for this project. Set one, or choose another sandbox level.',
    },
    blocked: 'Blocked by the sandbox',
    denials: {
      network: 'The sandbox blocked the network.',
      write: 'The sandbox blocked a write.',
      read: 'The sandbox hides this file.',
    },
    liftable: 'The model can ask to run it again without this one restriction. You decide.',
    grantable: 'Commands can read a project’s sensitive file once you add it to the granted files.',
    job: 'Background job',
    jobs: 'Background jobs',
    port: 'Port {port}',
    stop: 'Stop',
  },
};

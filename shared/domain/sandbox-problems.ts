import type { SandboxProblem } from './sandbox';

/** The cause, and how to get a sandbox. */
export function explainProblem({ kind, cause }: SandboxProblem): { message: string; detail: string } {
  const texts: Record<SandboxProblem['kind'], [string, string]> = {
    missingPrograms: [
      `The sandbox needs ${cause}, which this machine lacks.`,
      'Install with your package manager, as in "apt install bubblewrap socat".',
    ],
    blocked: [
      `bubblewrap cannot make a sandbox here (${cause}).`,
      'Allow unprivileged user namespaces; on Ubuntu, give bwrap an AppArmor profile that permits "userns".',
    ],
    unsupported: [
      'ForgePilot has no sandbox for this system.',
      'Run it under WSL 2, or choose the sandbox level "container".',
    ],
    noEngine: ['Neither Docker nor Podman is installed.', 'Install one, or choose another sandbox level.'],
    noImage: ['No container image is set for this project.', 'Set one, or choose another sandbox level.'],
  };
  const [message, detail] = texts[kind];
  return { message, detail };
}

import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { promisify } from 'node:util';
import type { Mechanism } from '@shared/domain/sandbox';
import type { Confinement } from '@shared/workers/exec';
import { unattended } from '../commands/environment';
import type { Launch, Wrapped } from './launch';
import type { Layout } from './layout';
import { isWithin } from './paths';

const REMOVAL_TIMEOUT_MS = 10_000;

export interface ContainerRequest {
  mechanism: Extract<Mechanism, { engine: string }>;
  layout: Pick<Layout, 'workspace' | 'gitFolder' | 'writable' | 'readable' | 'hidden' | 'frozen' | 'own'>;
  network: Confinement['network'];
  variables: Record<string, string>;
}

/** The same as on the host, so that the worktree finds its git directory. */
function inContainer(file: string): string {
  return process.platform === 'win32' ? `/${file.replace(':', '').replaceAll('\\', '/')}` : file;
}

/** Both engines read the value as a line of CSV, so a comma in a file's name must not begin another option. */
function mount(...fields: string[]): string[] {
  const quoted = fields.map((field) => (/[",\r\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field));
  return ['--mount', quoted.join(',')];
}

function mountsOf({ mechanism, layout }: ContainerRequest): string[] {
  const { workspace, gitFolder, writable, readable = [], hidden, frozen } = layout;
  const bind = (source: string, target: string, ...options: string[]): string[] =>
    mount('type=bind', `source=${source}`, `target=${inContainer(target)}`, ...options);
  const isMounted = (file: string): boolean => [workspace, ...writable].some((folder) => isWithin(folder, file));
  const readOnly = [workspace, gitFolder, ...readable].filter((folder) => !writable.includes(folder));
  // Podman would fill the empty folder with what it covers.
  const staysEmpty = mechanism.name === 'Podman' ? ['notmpcopyup'] : [];
  const cover = (file: string): string[] =>
    statSync(file).isDirectory()
      ? mount('type=tmpfs', `target=${inContainer(file)}`, ...staysEmpty)
      : bind('/dev/null', file, 'readonly');
  return [
    ...[...new Set(writable)].flatMap((file) => bind(file, file)),
    ...[...new Set([...readOnly, ...frozen.filter(isMounted)])].flatMap((file) => bind(file, file, 'readonly')),
    ...hidden.filter(isMounted).flatMap(cover),
  ];
}

export function containerArguments(command: Omit<Launch, 'env'>, request: ContainerRequest, name: string): string[] {
  const { mechanism, layout, network, variables } = request;
  const ownUser = process.getuid ? ['--user', `${process.getuid()}:${process.getgid?.()}`] : [];
  const env = { ...unattended, HOME: inContainer(layout.own.cache), TMPDIR: inContainer(layout.own.temporary) };
  return [
    ...['run', '--rm', '--init', '--pull', 'never', '--name', name],
    ...['--cap-drop', 'ALL', '--security-opt', 'no-new-privileges'],
    // The other way past SELinux would relabel the user's files.
    ...['--security-opt', 'label=disable'],
    ...(mechanism.name === 'Podman' ? ['--userns', 'keep-id'] : ownUser),
    // An engine cannot tell domains apart, and a denied one must stay out of reach.
    ...(network.open && network.denied.length === 0 ? [] : ['--network', 'none']),
    ...mountsOf(request),
    // A name alone takes its value from the engine's client, and keeps it out of the list of processes.
    ...[...Object.entries(env).map((pair) => pair.join('=')), ...Object.keys(variables)].flatMap((it) => ['--env', it]),
    ...['--workdir', inContainer(command.cwd), '--entrypoint', '', mechanism.image, command.program, ...command.args],
  ];
}

export function wrapInContainer(command: Launch, request: ContainerRequest): Wrapped {
  const { engine } = request.mechanism;
  const name = `forgepilot-${randomUUID()}`;
  const client = { cwd: request.layout.own.settings, env: { ...command.env, ...request.variables } };
  // Ending the client does not end the container. As a rule it has gone already, which is an error to the engine.
  const remove = (): Promise<unknown> =>
    promisify(execFile)(engine, ['rm', '--force', name], { ...client, timeout: REMOVAL_TIMEOUT_MS }).catch(() => {});
  return {
    ...client,
    program: engine,
    args: containerArguments(command, request, name),
    helpers: [],
    refusedHosts: () => [],
    release: async () => void (await remove()),
  };
}

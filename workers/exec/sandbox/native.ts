import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import type { Mechanism } from '@shared/domain/sandbox';
import { SYSTEM_PATH } from '@shared/node/sandbox-probe';
import type { Confinement } from '@shared/workers/exec';
import type { Launch, Wrapped } from './launch';
import launcher from './launcher.sh?raw';
import type { Layout } from './layout';
import { giveBack, type Manager, patiently, startProxy, takeManager } from './library';
import { isWithin, realPaths } from './paths';
import { findNeededIn, findSockets, socketFolders } from './sockets';
import { withToolchainVariables } from './toolchains';

type Variables = Record<string, string>;
type Filesystem = SandboxRuntimeConfig['filesystem'];

export interface NativeRequest {
  mechanism: Extract<Mechanism, { bash: string }>;
  layout: Layout;
  network: Confinement['network'];
  /** The granted ones. */
  variables: Variables;
  /** The port that this command serves as a background job, and those of the jobs that are running. */
  ports: { served: number | null; reached: number[] };
}

/** The library would make these writable for every command. */
const libraryFolders = ['/tmp/claude', '/private/tmp/claude', '~/.npm/_logs', '~/.claude/debug'];
/** Where the library's relay listens inside bubblewrap. */
const LINUX_PROXY_PORT = 3128;
const PROXY_VARIABLE = /^(https?|all|no)_proxy$/i;

const literal = (files: string[]): Filesystem['denyRead'] => files.map((path) => ({ path, literal: true }));

function filesystemOf(layout: Layout, closed: string[], needed: string[]): Filesystem {
  const { workspace, checkout, gitFolder, dataFolder, credentials, hidden, frozen, writable, own } = layout;
  const secret = [dataFolder, ...credentials, ...hidden];
  const harmless = needed.filter((file) => !secret.some((folder) => isWithin(folder, file)));
  const readable = [workspace, checkout, gitFolder, own.settings, ...(layout.readable ?? []), ...harmless];
  // bubblewrap would mount a readable folder over a writable one inside it. One that is emptied gets its own mount, later.
  const buried = writable.filter((file) => readable.some((folder) => folder !== file && isWithin(folder, file)));
  return {
    denyRead: literal([...secret, ...closed, ...(process.platform === 'linux' ? buried : [])]),
    allowRead: literal([...readable, ...writable]),
    allowWrite: literal(writable),
    denyWrite: [...libraryFolders, ...literal([...frozen, ...credentials, ...hidden])],
  };
}

function configOf({ mechanism, layout, network }: NativeRequest, env: Variables): SandboxRuntimeConfig {
  const proxy = (name: string): string | undefined => env[name] ?? env[name.toUpperCase()];
  const isLinux = mechanism.name === 'bubblewrap';
  return {
    network: {
      allowedDomains: network.allowed,
      deniedDomains: network.denied,
      parentProxy: { http: proxy('http_proxy'), https: proxy('https_proxy'), noProxy: proxy('no_proxy') },
      allowLocalBinding: true,
      allowAllUnixSockets: isLinux,
      allowUnixSockets: [layout.own.temporary, layout.workspace],
    },
    filesystem: { denyRead: [], allowWrite: [], denyWrite: [] },
    // The library's own search is for the process's folder, where there is nothing to find.
    ripgrep: { command: 'true' },
    ...(isLinux && { bwrapPath: mechanism.bwrap, socatPath: mechanism.socat }),
  };
}

/** A server on this machine is reached through the proxy, and only if the user has listed it. */
function proxyVariables(manager: Manager, allowed: string[]): Variables {
  const listed = allowed.map((domain) => domain.replace(/:\d+$/, ''));
  const direct = ['localhost', '127.0.0.1', '::1'].filter((host) => !listed.includes(host)).join(',');
  return {
    NO_PROXY: direct,
    no_proxy: direct,
    NODE_USE_ENV_PROXY: '1',
    SANDBOX_PROXY_TOKEN: manager.getProxyAuthToken() ?? '',
  };
}

function refusedHosts(manager: Manager): ReturnType<Wrapped['refusedHosts']> {
  return manager
    .getSandboxViolationStore()
    .getViolations()
    .flatMap(({ line }) => {
      const [, host, reason = ''] = /^deny network-outbound (\S+) \((.*)\)/.exec(line) ?? [];
      return host ? { host, isListed: reason.includes('deny list') } : [];
    });
}

/** Nothing of the command's environment is set outside the sandbox, where `LD_LIBRARY_PATH` could load its code. */
function launcherVariables({ program, args }: Launch, env: Variables, request: NativeRequest): Variables {
  const { mechanism, layout, ports } = request;
  const relays =
    mechanism.name === 'bubblewrap'
      ? [mechanism.socat, layout.own.ports, String(ports.served ?? ''), ports.reached.join(' ')]
      : ['', '', '', ''];
  const words = [...relays, ...Object.entries(env).map((pair) => pair.join('=')), '--', program, ...args];
  const numbered = Object.fromEntries(words.map((word, index) => [`FORGEPILOT_WORD_${index}`, word]));
  // A first-level bash whose input is a socket, as an MCP server's is, takes that for a login and runs ~/.bashrc.
  return { PATH: SYSTEM_PATH, SHLVL: '2', FORGEPILOT_WORDS: String(words.length), ...numbered };
}

/** Under bubblewrap or Seatbelt. */
export async function wrapNatively(command: Launch, request: NativeRequest): Promise<Wrapped> {
  const { mechanism, layout, network, variables } = request;
  const isLinux = mechanism.name === 'bubblewrap';
  const [emptied, sockets] = isLinux ? await Promise.all([socketFolders(), findSockets()]) : [[], []];
  const { env: given, needed } = await findNeededIn(emptied, command.env);
  const inherited = Object.fromEntries(Object.entries(given).filter(([name]) => !PROXY_VARIABLE.test(name)));
  const hasProxy = network.open || network.allowed.length > 0;

  const manager = await takeManager();
  try {
    const config = configOf(request, command.env);
    const helpers = hasProxy ? await startProxy(manager, config, network.open) : (manager.updateConfig(config), []);
    const proxyPort = hasProxy ? (isLinux ? LINUX_PROXY_PORT : (manager.getProxyPort() ?? null)) : null;
    const ofToolchains = await withToolchainVariables(inherited, layout.own, { open: network.open, proxyPort });
    const env = { ...ofToolchains, ...(hasProxy && proxyVariables(manager, network.allowed)), ...variables };
    const bridges = await realPaths([manager.getLinuxHttpSocketPath() ?? []].flat());
    const { isolated } = layout;
    const closed = [...emptied, ...sockets, ...(isolated?.emptied ?? [])];
    const filesystem = filesystemOf(layout, closed, [...(isolated?.toolchains ?? needed), ...bridges]);
    const line = await patiently(() => manager.wrapWithSandbox(launcher, mechanism.bash, { filesystem }));
    return {
      program: mechanism.bash,
      args: ['-c', `exec ${line}`],
      cwd: '/',
      env: launcherVariables(command, env, request),
      helpers,
      refusedHosts: () => refusedHosts(manager),
      release: () => giveBack(manager),
    };
  } catch (error) {
    await giveBack(manager);
    throw error;
  }
}

// What a stored token may ask for, whatever its role. A method that is not named here is closed to it.
import type { BrokerProtocol } from '@shared/api';
import { runsPrograms } from '@shared/api/git';
import type { ModelDraft } from '@shared/api/models';
import type { Params } from '@shared/rpc/peer';

type Method = keyof BrokerProtocol;
type Within<Domain extends string, Name = Method> = Name extends `${Domain}.${infer Rest}` ? Rest : never;
type Domains<Name = Method> = Name extends `${infer Domain}.${string}` ? Domain : never;
type Names = { [Domain in Domains]?: Within<Domain>[] };

/**
 * - `tenant`: it touches the tenant's own rows and projects alone, and runs nothing outside the sandbox.
 * - `unconfined`: it can run a program outside the sandbox, and so reach everything. The tenant needs the grant.
 * - `owner`: it touches the whole server, or its variables, files or desktop.
 */
export type Reach = 'tenant' | 'unconfined' | 'owner';

// prettier-ignore
const ofTenant: Names = {
  artifacts: ['read'],
  assets: ['list', 'prepare', 'read', 'delete'],
  audit: ['list', 'verify', 'receipt', 'offline'],
  branches: ['exportPatch', 'previewCommit', 'commit', 'keep', 'cherryPick'],
  brief: ['get', 'write', 'progress', 'cancel', 'forget'],
  checks: ['run', 'latest', 'rerunFailed', 'rerunAll', 'diagnostics', 'gate', 'setGate', 'dismissFinding', 'overrideGate'],
  composer: ['compact'],
  context: ['show', 'item', 'choose', 'add', 'cap', 'requests', 'sent', 'prompt', 'setPrompt'],
  data: ['about', 'usage', 'progress', 'previewRetention', 'applyRetention'],
  evaluation: ['suite', 'cancel', 'remove', 'list', 'get', 'results', 'checkBaseline', 'compare', 'baseline'],
  events: ['list', 'subscribe'],
  files: ['root', 'list', 'filter', 'changes', 'indexMarks', 'stamps', 'open', 'openUnmasked', 'base', 'text', 'rows',
    'blame', 'save'],
  git: ['head', 'status', 'log', 'show', 'diff', 'revealDiff', 'diffPage', 'refs', 'remotes', 'worktrees', 'kept',
    'init', 'stage', 'unstage', 'draft', 'commit', 'createBranch', 'switch', 'progress', 'cancel'],
  groups: ['split', 'startTeam', 'startAttempts', 'get', 'list', 'messages', 'post', 'pause', 'resume', 'cancel',
    'discard', 'retry', 'accept', 'land', 'undo', 'pick'],
  home: ['indexes', 'lastRequest'],
  hooks: ['list', 'remove', 'accept', 'try', 'findSources'],
  index: ['status', 'update', 'pause', 'omitted', 'settings', 'configure'],
  landing: ['start', 'apply', 'cancel', 'get', 'list'],
  lessons: ['list', 'get', 'add', 'edit', 'delete'],
  // A local server among these is refused when it is to start.
  mcp: ['list', 'get', 'setSecrets', 'remove', 'setSwitches', 'signIn', 'awaitSignIn', 'finishSignIn', 'cancelSignIn',
    'signOut', 'start', 'stop', 'tools', 'activity', 'call', 'library', 'readResource', 'getPrompt', 'findSources',
    'offered', 'accept'],
  models: ['overview', 'findOllama', 'use', 'remove', 'assign', 'setRouting', 'routes', 'check', 'jobs', 'cancel',
    'rawRequests', 'setDebug', 'deleteRawRequests'],
  notify: ['status', 'save', 'remove', 'test', 'deliveries', 'webhook', 'setWebhook'],
  plans: ['edit'],
  plugins: ['list', 'get', 'setEnabled', 'remove'],
  policy: ['get'],
  projects: ['open', 'openDemo', 'create', 'previewRemoval', 'remove', 'listRemoved', 'list', 'get', 'trust', 'browse'],
  projectSettings: ['get', 'previewExport', 'export', 'previewImport'],
  queue: ['status'],
  quota: ['get', 'usage'],
  recovery: ['notice', 'overview'],
  reports: ['get'],
  sandbox: ['status', 'jobs', 'stopJob'],
  search: ['text', 'more', 'cancel', 'files', 'symbols', 'context', 'outline', 'preview', 'findProject'],
  semantic: ['status', 'enable', 'disable', 'update', 'search'],
  session: ['describe'],
  sessions: ['list'],
  settings: ['get'],
  skills: ['list', 'read', 'switch', 'search', 'install', 'update', 'remove'],
  tasks: ['create', 'list', 'get', 'approve', 'reject', 'answer', 'send', 'pause', 'resume', 'cancel', 'apply',
    'rollback', 'diff', 'fileSides', 'refresh', 'choose', 'recheck', 'restore', 'update', 'checkpoints', 'rewind',
    'conflict', 'previewRollback', 'reapply', 'conversations'],
  tenants: ['list'],
  terminals: ['list', 'agentCommands'],
  timeline: ['input', 'logs', 'arguments'],
  tokens: ['list', 'revoke'],
  trust: ['report'],
  usage: ['summary', 'task', 'tasks', 'requests'],
  web: ['status', 'fetch', 'search'],
  worktrees: ['list', 'clean', 'setup'],
};

const unconfined: Names = {
  evaluation: ['start', 'resume'],
  git: ['fetch', 'continue'],
  mcp: ['setSandbox'],
  // Fetching one runs git and ssh with the server's account.
  plugins: ['preview', 'previewUpdate', 'progress', 'files', 'readFile', 'discard', 'install'],
  terminals: ['open', 'read', 'tail', 'write', 'resize', 'clear', 'kill', 'close'],
};

const unconfinedIf = (leaves: unknown): Reach => (leaves ? 'unconfined' : 'tenant');
const ownersIf = (isServers: unknown, otherwise: Reach = 'tenant'): Reach => (isServers ? 'owner' : otherwise);
/** An image's name goes to the container engine, which runs outside the sandbox. */
const leavesSandbox = (level?: string): boolean => level === 'full-access' || level === 'container';

export function namesVariable(
  draft: Pick<Partial<ModelDraft>, 'keyFromEnvironment' | 'keyVariable' | 'headers'>,
): boolean {
  const { keyFromEnvironment, keyVariable, headers = [] } = draft;
  return Boolean(keyFromEnvironment || keyVariable || headers.some(({ variable }) => variable));
}

const byParams: { [Name in Method]?: (params: Params<BrokerProtocol, Name>) => Reach } = {
  'access.update': ({ changes }) => unconfinedIf(leavesSandbox(changes.sandbox)),
  // The diagnostic bundle holds the broker's log.
  'data.archive': ({ kind }) => ownersIf(kind !== 'export'),
  'data.readArchive': ({ kind }) => ownersIf(kind !== 'export'),
  'data.discardArchive': ({ kind }) => ownersIf(kind !== 'export'),
  'git.preview': ({ action }) => unconfinedIf(runsPrograms(action)),
  'git.perform': ({ action }) => unconfinedIf(runsPrograms(action)),
  'hooks.add': (hook) => unconfinedIf(hook.unconfined),
  'hooks.set': (hook) => unconfinedIf(hook.unconfined),
  'hooks.preview': ({ source }) => ownersIf('path' in source),
  'hooks.import': (request) => ownersIf('path' in request.source, unconfinedIf(request.unconfined)),
  'mcp.save': ({ definition }) => unconfinedIf(definition.launch.transport !== 'http'),
  'mcp.preview': ({ source }) => ownersIf('path' in source),
  'mcp.import': ({ source }) => ownersIf('path' in source),
  'models.offered': (server) => ownersIf(namesVariable(server)),
  'models.test': ({ draft }) => ownersIf(draft && namesVariable(draft)),
  'models.save': ({ draft }) => ownersIf(namesVariable(draft)),
  'models.edit': ({ changes }) => ownersIf(namesVariable(changes)),
  'semantic.addProfile': ({ draft }) => ownersIf(namesVariable(draft)),
  'projectSettings.update': ({ changes }) =>
    unconfinedIf(leavesSandbox(changes.sandbox) || changes.isolation === 'in-place'),
  'projectSettings.import': ({ names }) => unconfinedIf(names.includes('sandbox') || names.includes('isolation')),
  'settings.update': ({ changes }) => unconfinedIf(changes.ripgrepPath || changes.terminalShell),
  'web.setup': ({ search, privateHosts }) => ownersIf(search?.keyVariable, unconfinedIf(privateHosts?.length)),
  // In place a command can make a repository, whose settings name programs for git to run.
  'worktrees.inPlace': ({ inPlace }) => unconfinedIf(inPlace),
};

function methodsOf(names: Names): Set<string> {
  return new Set(Object.entries(names).flatMap(([domain, all]) => all.map((name: string) => `${domain}.${name}`)));
}

const [tenantMethods, unconfinedMethods] = [methodsOf(ofTenant), methodsOf(unconfined)];

/** `params` have passed the method's schema. */
export function reachOf(method: Method, params: unknown): Reach {
  const rule = byParams[method];
  if (rule) return rule(params as never);
  if (tenantMethods.has(method)) return 'tenant';
  return unconfinedMethods.has(method) ? 'unconfined' : 'owner';
}

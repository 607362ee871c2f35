// Servers from other tools' files, and from a repository's own.
import path from 'node:path';
import type { Caller } from '@shared/domain/caller';
import { type McpCandidate, McpDefinition } from '@shared/domain/mcp';
import { secretsNamedBy } from '@shared/domain/mcp-launch';
import { type ErrorData, ForgeError, toErrorData } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import type { ExecMcpProtocol, McpEntry } from '@shared/workers/exec-mcp';
import { getProject } from '../projects/projects';
import type { Services } from '../services';
import { findProblems } from '../validation';
import { requireValid, separateSecrets } from './definition';
import type { Draft } from './manage';
import { digestOf, isSameName, readServers, type SavedServer } from './saved';

type Source = Params<ExecMcpProtocol, 'mcpReadConfiguration'>['source'];

/** Where Claude Code, VS Code and Cursor look. Of two servers with one name, the earlier counts. */
const repositoryFiles = ['.mcp.json', '.vscode/mcp.json', '.cursor/mcp.json'];

export interface Found {
  candidate: McpCandidate;
  /** Null where it cannot be saved. */
  draft: Draft | null;
}

function problemOf({ name, definition, problem }: McpEntry): string | null {
  if (!definition) return problem;
  const tooMuch = findProblems(McpDefinition, definition);
  if (tooMuch) return 'It has too many arguments, variables or headers, or one that is too long.';
  try {
    requireValid(name, definition);
    return null;
  } catch (error) {
    const { message, detail } = toErrorData(error);
    return `${message} ${detail}`;
  }
}

/** `peers` are the saved servers that it could replace. */
export function examine(entry: McpEntry, file: string, origin: SavedServer['origin'], peers: SavedServer[]): Found {
  const { name, disabled } = entry;
  const problem = problemOf(entry);
  const { definition, secrets } =
    entry.definition && !problem ? separateSecrets(entry.definition) : { definition: null, secrets: [] };
  const former = peers.find((server) => isSameName(server.name, name));
  const held = [...secrets, ...(former?.secrets ?? [])].map((secret) => secret.name);
  const isSame = digestOf(former?.definition.launch ?? null) === digestOf(definition?.launch ?? false);
  const candidate: McpCandidate = {
    ...entry,
    file,
    definition,
    problem,
    secrets: secrets.map((secret) => secret.name),
    missingSecrets: definition ? secretsNamedBy(definition).filter((wanted) => !held.includes(wanted)) : [],
    standing: former ? (isSame ? 'same' : 'different') : 'new',
    digest: digestOf([name, definition, former?.id]),
  };
  const draft = definition && { name, definition, origin, secrets, replaces: former?.name, startsDisabled: disabled };
  return { candidate, draft };
}

function read({ supervisor }: Services, caller: Caller, source: Source): Promise<McpEntry[] | null> {
  return supervisor.exec(null).call('mcpReadConfiguration', { source, searchPath: caller.commandEnv.PATH ?? '' });
}

const isFirstOfItsName = ({ candidate }: Found, at: number, all: Found[]): boolean =>
  all.findIndex((other) => isSameName(other.candidate.name, candidate.name)) === at;

export async function readSource(services: Services, caller: Caller, source: Source): Promise<Found[]> {
  const file = 'path' in source ? source.path : '';
  const entries = !file || path.isAbsolute(file) ? await read(services, caller, source) : null;
  if (!entries) throw new ForgeError('INVALID_INPUT', `There is no file ${file}.`, { detail: 'Give its whole path.' });
  const peers = (await services.store.transact(caller.identity.tenant, readServers)).filter(({ origin }) => !origin);
  return entries
    .map((entry) => examine(entry, file, null, peers))
    .map((found, at, all) => {
      if (isFirstOfItsName(found, at, all)) return found;
      const problem = 'An earlier server in the file has this name.';
      return { candidate: { ...found.candidate, definition: null, problem, digest: digestOf(at) }, draft: null };
    });
}

/** A broken file hides no other. */
export async function readRepository(
  services: Services,
  caller: Caller,
  projectId: string,
): Promise<{ found: Found[]; errors: ErrorData[] }> {
  const { project, all } = await services.store.transact(caller.identity.tenant, async (tables) => ({
    project: await getProject(tables, projectId),
    all: await readServers(tables),
  }));
  const peers = all.filter(({ origin }) => origin?.projectId === projectId);
  const [found, errors]: [Found[], ErrorData[]] = [[], []];
  for (const file of repositoryFiles) {
    const entries = await read(services, caller, { path: file, within: project.path }).catch(
      (error: unknown) => void errors.push(toErrorData(error)),
    );
    found.push(...(entries ?? []).map((entry) => examine(entry, file, { projectId, file }, peers)));
  }
  return { found: found.filter(isFirstOfItsName), errors };
}

export function draftsOf(found: Found[], digests: string[]): Draft[] {
  return [...new Set(digests)].map((digest) => {
    const draft = found.find(({ candidate }) => candidate.digest === digest)?.draft;
    if (draft) return draft;
    throw new ForgeError('INVALID_INPUT', 'The configuration is no longer as it was shown.', {
      detail: 'Nothing was saved. Look at it again.',
      recoverable: true,
    });
  });
}

// One view of a project's settings, which are kept with the parts that use them.
import path from 'node:path';
import { formatCommand, parseCommandLine } from '@shared/domain/command-line';
import type { Check, Project, ProjectPreferences } from '@shared/domain/project';
import type { ProjectSettings } from '@shared/domain/project-setting-table';
import type { CheckKind } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { readCustomPrompt, saveCustomPrompt } from '../context/custom-prompt';
import { readServers, serversOffIn, switchOffIn, writeServers } from '../mcp/saved';
import { getProfile } from '../models/connection';
import { readIndexSettings, updateIndexSettings } from '../search/settings';
import type { Tables } from '../store/store';
import { checkedPattern, updateAccess } from './access';
import { changeProject, getProject, setInPlace, setSetupCommand } from './projects';

export async function readProjectSettings(tables: Tables, projectId: string): Promise<ProjectSettings> {
  const { name, preferences, inPlace, setupCommand, access } = await getProject(tables, projectId);
  return {
    name,
    description: preferences?.description ?? '',
    model: preferences?.profile ?? '',
    approval: preferences?.approval ?? 'default',
    isolation: inPlace ? 'in-place' : 'worktree',
    sandbox: access.sandbox,
    containerImage: access.containerImage,
    setupCommand: setupCommand ?? '',
    checks: preferences?.checks?.map(formatCommand) ?? [],
    ignoredPaths: (await readIndexSettings(tables, projectId)).excluded,
    readablePaths: access.readablePaths,
    writablePaths: access.writablePaths,
    forbiddenPaths: access.forbiddenPaths,
    sensitivePaths: access.sensitivePaths,
    network: access.network ?? 'ask',
    allowedDomains: access.allowedDomains,
    deniedDomains: access.deniedDomains,
    prompt: await readCustomPrompt(tables, projectId),
    mcpServersOff: await serversOffIn(tables, projectId),
  };
}

const kindWords: [CheckKind, RegExp][] = [
  ['format', /\b(format|fmt|prettier)\b/],
  ['lint', /\b(lint|eslint|clippy|vet|ruff)\b/],
  ['typecheck', /\b(typecheck|tsc|mypy|pyright)\b/],
  ['build', /\bbuild\b/],
];

/** The model asks for a check by its kind, so one that was not detected is given the kind that its words suggest. */
function checksFrom(lines: string[], { facts }: Project): Check[] {
  const commands = new Map(lines.map(parseCommandLine).map((command) => [formatCommand(command), command]));
  return [...commands].map(([line, command]) => {
    const detected = facts.checks.find((known) => formatCommand(known) === line);
    return { kind: detected?.kind ?? kindWords.find(([, words]) => words.test(line))?.[0] ?? 'test', ...command };
  });
}

async function checkedProfile(tables: Tables, name: string): Promise<string> {
  if (!(await getProfile(tables, name)).options.embeddings) return name;
  throw new ForgeError('INVALID_INPUT', `"${name}" makes embeddings, and cannot serve tasks.`, {
    detail: 'Choose a model that chats.',
  });
}

async function preferencesAfter(
  tables: Tables,
  project: Project,
  { description, model, approval, checks }: Partial<ProjectSettings>,
): Promise<ProjectPreferences> {
  const preferences = { ...project.preferences };
  if (description !== undefined) preferences.description = description.trim() || undefined;
  if (model !== undefined) preferences.profile = model.trim() ? await checkedProfile(tables, model.trim()) : undefined;
  if (approval !== undefined) preferences.approval = approval === 'default' ? undefined : approval;
  if (checks !== undefined) preferences.checks = checks.length > 0 ? checksFrom(checks, project) : undefined;
  return preferences;
}

/** A server that is no longer named follows its switch for all projects again. */
async function switchOffOnly(tables: Tables, projectId: string, names: string[]): Promise<void> {
  const servers = await readServers(tables);
  for (const layer of servers.flatMap(({ origin, switches }) => (origin ? [] : switches)))
    if (layer.projectId === projectId && layer.enabled === false) delete layer.enabled;
  await writeServers(tables, servers);
  await switchOffIn(tables, projectId, names);
}

export async function updateProjectSettings(
  tables: Tables,
  projectId: string,
  changes: Partial<ProjectSettings>,
): Promise<ProjectSettings> {
  const project = await getProject(tables, projectId);
  const {
    name,
    description,
    model,
    approval,
    checks,
    isolation,
    setupCommand,
    ignoredPaths,
    prompt,
    mcpServersOff,
    ...access
  } = changes;
  await changeProject(tables, projectId, {
    name: (name ?? project.name).replace(/[\s\p{Cc}]+/gu, ' ').trim() || path.basename(project.path) || project.path,
    preferences: await preferencesAfter(tables, project, changes),
  });
  if (isolation !== undefined) await setInPlace(tables, projectId, isolation === 'in-place');
  if (setupCommand !== undefined) await setSetupCommand(tables, projectId, setupCommand.trim() || null);
  if (prompt !== undefined) await saveCustomPrompt(tables, projectId, prompt);
  if (ignoredPaths !== undefined) {
    // The index page takes a whole ignore file, comments included.
    const excluded = ignoredPaths.map((rule) => (rule.startsWith('#') ? rule : checkedPattern(rule, project.path)));
    await updateIndexSettings(tables, projectId, { excluded });
  }
  if (mcpServersOff !== undefined) await switchOffOnly(tables, projectId, mcpServersOff);
  await updateAccess(tables, projectId, access);
  return readProjectSettings(tables, projectId);
}

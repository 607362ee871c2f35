import { hash } from 'node:crypto';
import { MAX_HOOKS } from '@shared/domain/hook-terms';
import type { Hook, HookDefinition } from '@shared/domain/hooks';
import { ForgeError } from '@shared/errors';
import { readValue, writeValue } from '../store/saved-values';
import type { Tables } from '../store/store';

/** A hook with what running it needs. */
export interface KnownHook extends Hook {
  /** For a repository's: the digest of its scripts when it was accepted. */
  consent?: string;
  pluginFolder?: string;
  pluginDigest?: string;
}

/** One row for all projects, and one for each project, which is deleted with it. */
export interface SavedHooks {
  hooks: KnownHook[];
  /** The user's choices for plugins' hooks, by id. `unconfined` holds only for the files that it was chosen for. */
  switches: Record<string, Partial<Pick<KnownHook, 'enabled' | 'unconfined' | 'pluginDigest'>>>;
}

const rowName = (projectId: string | undefined): string => (projectId ? `hooks:${projectId}` : 'hooks');

export function readSaved(tables: Tables, projectId: string | undefined): Promise<SavedHooks> {
  return readValue(tables, rowName(projectId), { hooks: [], switches: {} });
}

export async function changeSaved(
  tables: Tables,
  projectId: string | undefined,
  change: (saved: SavedHooks) => void,
): Promise<void> {
  const saved = await readSaved(tables, projectId);
  change(saved);
  if (saved.hooks.length > MAX_HOOKS)
    throw new ForgeError('INVALID_INPUT', `At most ${MAX_HOOKS} hooks can be saved.`, { detail: 'Remove one first.' });
  await writeValue(tables, rowName(projectId), saved);
}

export const digestOf = (value: unknown): string => hash('sha256', JSON.stringify(value)).slice(0, 32);

export function definitionDigest(definition: HookDefinition): string {
  const { event, matcher, paths, condition, after, command, words, timeoutSeconds } = definition;
  return digestOf([event, matcher, paths, condition, after, command, words, timeoutSeconds]);
}

/** The id follows from what the hook is and whose, so adding one twice saves it once. */
export function hookOf(definition: HookDefinition, source: Hook['source'], origin = ''): KnownHook {
  const id = digestOf([definitionDigest(definition), source, origin]).slice(0, 8);
  const state = { enabled: true, unconfined: false, standing: 'active' } as const;
  return { ...definition, ...state, id, source, origin, scripts: [], digest: '' };
}

/** One that is there already keeps its place. */
export function withHooks(saved: KnownHook[], added: KnownHook[]): KnownHook[] {
  return [...new Map([...saved, ...added].map((hook) => [hook.id, hook])).values()];
}

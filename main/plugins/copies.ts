// The previews that wait for an answer, and the deletion of copies that nothing names any more.
import { readdir } from 'node:fs/promises';
import type { PluginContents } from '@shared/domain/plugin';
import { ForgeError } from '@shared/errors';
import type { Draft } from '../mcp/manage';
import { ifMissing } from '../paths';
import type { Services } from '../services';
import { copyFolder, pluginsFolder, readPlugins, type SavedPlugin } from './saved';

export interface Proposal {
  plugin: Omit<SavedPlugin, 'enabled' | 'offIn' | 'installedAt'>;
  contents: PluginContents;
  drafts: Draft[];
  /** The installed version that the preview was compared with. */
  formerCopyId: string | null;
  problem: string | null;
}

export interface Pending {
  copyId: string;
  /** Null while it is being made. */
  proposal: Proposal | null;
  isInstalling: boolean;
}

/** By tenant, then by the preview's id, the oldest first. Only in memory: the next sweep takes what a crash leaves. */
const previews = new Map<string, Map<string, Pending>>();

export function previewsOf(tenant: string): Map<string, Pending> {
  const own = previews.get(tenant) ?? new Map<string, Pending>();
  previews.set(tenant, own);
  return own;
}

export function findPreview(tenant: string, previewId: string): { pending: Pending; proposal: Proposal } {
  const pending = previewsOf(tenant).get(previewId);
  if (pending?.proposal && !pending.isInstalling) return { pending, proposal: pending.proposal };
  throw new ForgeError('INVALID_INPUT', 'The preview is no longer kept.', {
    detail: 'Preview the plugin again.',
    recoverable: true,
  });
}

export async function sweepCopies({ dataFolder, store, supervisor }: Services, tenant: string): Promise<void> {
  const names = await readdir(pluginsFolder(dataFolder, tenant)).catch(ifMissing([]));
  // In this order, because a copy is a preview's before it has a folder, and until after it has a row.
  const previewed = [...previewsOf(tenant).values()];
  const kept = [...previewed, ...(await store.transact(tenant, readPlugins))].map(({ copyId }) => copyId);
  const paths = names.filter((name) => !kept.includes(name)).map((name) => copyFolder(dataFolder, tenant, name));
  if (paths.length > 0) await supervisor.exec(null).call('removePaths', { paths });
}

export async function discardPreview(services: Services, tenant: string, previewId: string): Promise<void> {
  const pending = previewsOf(tenant).get(previewId);
  if (!pending || pending.isInstalling) return;
  previewsOf(tenant).delete(previewId);
  const copy = copyFolder(services.dataFolder, tenant, pending.copyId);
  if (!pending.proposal) await services.supervisor.exec(null).call('pluginStop', { copy });
  await sweepCopies(services, tenant);
}

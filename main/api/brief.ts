import type { Brief } from '@shared/domain/brief';
import { type BriefReader, currentBrief } from '../brief/current';
import { beginWriting, renewIfDue, writings } from '../brief/writing';
import { getProject } from '../projects/projects';
import type { HandlerFactory } from './context';

export const briefHandlers: HandlerFactory<'brief'> = (services, caller) => {
  const { tenant } = caller.identity;

  /** Refuses another tenant's project. */
  async function readerOf(projectId: string): Promise<BriefReader> {
    await services.store.transact(tenant, (tables) => getProject(tables, projectId));
    return { services, caller, projectId };
  }

  async function look(reader: BriefReader): Promise<Brief> {
    const stateOf = (): unknown => writings.get(reader.projectId)?.progress ?? null;
    const wasWriting = stateOf() !== null;
    const { keyDigest, ...brief } = await currentBrief(reader, 'person');
    // What was read is older than what the model has just written.
    if (wasWriting && stateOf() === null) return look(reader);
    renewIfDue(reader, keyDigest, brief.written?.outdated ?? false);
    const { progress = null, error = null } = writings.get(reader.projectId) ?? {};
    return { ...brief, writing: progress, error };
  }

  return {
    'brief.get': async ({ projectId }) => look(await readerOf(projectId)),
    'brief.write': async ({ projectId }) => beginWriting(await readerOf(projectId)),
    'brief.progress': async ({ projectId, seen }) => {
      await readerOf(projectId);
      return writings.get(projectId)?.after(seen) ?? null;
    },
    'brief.cancel': async ({ projectId }) => {
      await readerOf(projectId);
      writings.get(projectId)?.cancel();
      return null;
    },
    'brief.forget': async ({ projectId }) => {
      const reader = await readerOf(projectId);
      writings.get(projectId)?.cancel();
      writings.delete(projectId);
      await services.store.transact(tenant, ({ briefs }) => briefs.update({ projectId }, { written: null }));
      return look(reader);
    },
  };
};

import type { Change } from '@shared/domain/changes';
import type { GitMark, MarkedFile, OpenedFile, Page } from '@shared/domain/files';
import { resolveWorkspaceEntry } from '@shared/node/workspace-path';
import type { Remote } from '@shared/rpc/peer';
import type { BrowseScope, ExecFilesProtocol } from '@shared/workers/exec-files';
import type { BrowsingProtocol } from '@shared/workers/indexer-browsing';
import { revealPath } from '../browsing/reveal';
import { saveFile } from '../browsing/save';
import { sourceOf, viewOf, type Where } from '../browsing/source';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import type { HandlerFactory } from './context';

const MARKS_IN_PAGE = 400;
const marks: Record<Change['operation'], GitMark> = {
  create: 'added',
  modify: 'modified',
  delete: 'deleted',
  rename: 'renamed',
};

function pageOfChanges(changes: Change[], cursor = '0'): Page<MarkedFile> {
  const end = Number(cursor) + MARKS_IN_PAGE;
  const items = changes.slice(Number(cursor), end).map(({ path, operation }) => ({ path, mark: marks[operation] }));
  return { items, next: end < changes.length ? String(end) : null };
}

export const filesHandlers: HandlerFactory<'files'> = (services, caller) => {
  const { supervisor } = services;
  const exec = (): Remote<ExecFilesProtocol> => supervisor.exec(null);
  const indexer = (): Remote<BrowsingProtocol> => supervisor.indexer();
  const scopeOf = async (where: Where): Promise<BrowseScope> => (await sourceOf(services, caller, where)).scope;

  async function open(where: Where, path: string, unmasked: boolean): Promise<OpenedFile> {
    const { scope, lock } = await sourceOf(services, caller, where);
    const file = await onceMoreIfWorkerDies(() => exec().call('openFile', { scope, path, unmasked }));
    return { ...file, lock: lock ?? file.lock };
  }

  return {
    'files.root': async (where) => ({ root: (await scopeOf(where)).root }),
    'files.list': async ({ folder, cursor, ...where }) =>
      exec().call('listFolder', { scope: await scopeOf(where), path: folder, cursor }),
    'files.filter': async ({ projectId, taskId, ...filter }) =>
      indexer().call('filterFiles', { scope: await viewOf(services, caller, { projectId, taskId }), ...filter }),
    'files.changes': async ({ cursor, ...where }) => {
      const { scope, task } = await sourceOf(services, caller, where);
      if (scope.task) return pageOfChanges(task?.record.patch?.changes ?? [], cursor);
      return exec().call('listUncommittedMarks', { scope, cursor });
    },
    'files.indexMarks': async ({ paths, ...where }) =>
      indexer().call('indexMarks', { scope: await viewOf(services, caller, where), paths }),
    'files.stamps': async ({ paths, ...where }) => exec().call('stampPaths', { scope: await scopeOf(where), paths }),

    'files.open': ({ path, ...where }) => open(where, path, false),
    'files.openUnmasked': ({ path, ...where }) => open(where, path, true),
    'files.base': async ({ path, ...where }) => exec().call('readBaseText', { scope: await scopeOf(where), path }),
    'files.text': (params) => exec().call('readMoreText', params),
    'files.rows': async ({ path, row, line, ...where }) =>
      exec().call('readFileRows', { scope: await scopeOf(where), path, row, line }),
    'files.blame': async ({ path, cursor, ...where }) =>
      exec().call('blameFile', { scope: await scopeOf(where), path, cursor }),

    'files.save': (save) => saveFile(services, caller, save),
    'files.reveal': async ({ path, ...where }) =>
      revealPath(services, caller, (await resolveWorkspaceEntry((await scopeOf(where)).root, path)).absolute),
  };
};

import type { Handlers } from '@shared/rpc/peer';
import type { ExecFilesProtocol } from '@shared/workers/exec-files';
import { showInFileManager } from './file-manager';
import { listFolder } from './folders';
import { baseText, blame, listUncommitted } from './history';
import { stampPaths } from './locate';
import { openFile } from './open';
import { laterPage, paged, startOfText } from './pages';
import { readRows } from './rows';
import { saveFile } from './save';

export const filesHandlers: Handlers<ExecFilesProtocol> = {
  listFolder: ({ scope, path, cursor }) => paged(cursor, () => listFolder(scope, path)),
  listUncommittedMarks: ({ scope, cursor }) => paged(cursor, () => listUncommitted(scope)),
  stampPaths: ({ scope, paths }) => stampPaths(scope, paths),
  openFile: ({ scope, path, unmasked }) => openFile(scope, path, unmasked),
  readBaseText: ({ scope, path }) => baseText(scope, path).then((text) => (text === null ? null : startOfText(text))),
  readMoreText: ({ cursor }) => laterPage(cursor),
  readFileRows: ({ scope, path, ...at }) => readRows(scope, path, at),
  blameFile: ({ scope, path, cursor }) => paged(cursor, () => blame(scope, path)),
  saveFile: async ({ scope, path, hash, text }) => ({ hash: await saveFile(scope, path, hash, text) }),
  showInFileManager: ({ path, env }) => showInFileManager(path, env),
};

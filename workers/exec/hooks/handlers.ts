import path from 'node:path';
import type { Handlers, Peer } from '@shared/rpc/peer';
import type { ExecHostProtocol } from '@shared/workers/exec';
import type { ExecHooksProtocol, HookScripts } from '@shared/workers/exec-hooks';
import { statOf } from '../files/entry';
import { readSettingsText } from '../files/settings';
import { broken, parseHooks } from './parse';
import { runHook } from './run';
import { digestScripts } from './scripts';

const MAX_FILE_BYTES = 1024 * 1024;
const usersFiles = { 'Claude Code': '.claude/settings.json', Codex: '.codex/hooks.json', Cursor: '.cursor/hooks.json' };

export function hooksHandlers(broker: Peer<ExecHostProtocol>): Handlers<ExecHooksProtocol> {
  return {
    async readHooks({ source }) {
      if ('text' in source) return parseHooks(source.text, 'The text');
      const text = await readSettingsText(source, MAX_FILE_BYTES, broken);
      return text === null ? null : parseHooks(text, source.path);
    },

    async digestHookScripts({ projectPath, commands }) {
      const digests: HookScripts[] = [];
      for (const words of commands) digests.push(await digestScripts(projectPath, words));
      return digests;
    },

    async findHookFiles({ home }) {
      const known = Object.entries(usersFiles).map(([tool, file]) => ({ tool, path: path.join(home, file) }));
      const exists = await Promise.all(known.map((file) => statOf(file.path)));
      return known.filter((_file, at) => exists[at]);
    },

    runHook: (request) => runHook(request, broker),
  };
}

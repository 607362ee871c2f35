import type { Handlers } from '@shared/rpc/peer';
import type { ExecGitProtocol } from '@shared/workers/exec-git';
import { describeHead } from './checkout';
import { readLog } from './log';
import { readStatus } from './status';

export const gitHandlers: Handlers<ExecGitProtocol> = {
  gitHead: ({ scope }) => describeHead(scope),
  gitStatus: ({ scope, ...paging }) => readStatus(scope, paging),
  gitLog: ({ scope, ...query }) => readLog(scope, query),
};

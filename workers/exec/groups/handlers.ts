import type { Handlers } from '@shared/rpc/peer';
import type { ExecGroupsProtocol } from '@shared/workers/exec-groups';

export const groupsHandlers: Handlers<ExecGroupsProtocol> = {};

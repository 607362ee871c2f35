import type { Handlers } from '@shared/rpc/peer';
import type { ExecMcpProtocol } from '@shared/workers/exec-mcp';

export const mcpHandlers: Handlers<ExecMcpProtocol> = {};

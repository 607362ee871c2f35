export type ExecMcpProtocol = Record<never, never>;

export type ExecTerminalsProtocol = Record<never, never>;

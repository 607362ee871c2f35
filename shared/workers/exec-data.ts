export type ExecDataProtocol = Record<never, never>;

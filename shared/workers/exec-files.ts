export type ExecFilesProtocol = Record<never, never>;

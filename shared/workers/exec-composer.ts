export type ExecComposerProtocol = Record<never, never>;

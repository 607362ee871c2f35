export type ExecBranchProtocol = Record<never, never>;

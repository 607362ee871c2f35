export type ExecGitProtocol = Record<never, never>;

export type ExecAssetsProtocol = Record<never, never>;

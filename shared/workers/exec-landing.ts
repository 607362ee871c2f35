export type ExecLandingProtocol = Record<never, never>;

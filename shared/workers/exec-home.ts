export type ExecHomeProtocol = Record<never, never>;

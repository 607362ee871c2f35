import Type, { type Static } from 'typebox';
import { nullable, oneOf, Time } from '../domain/schema';
import { MAX_INPUT_LENGTH } from '../domain/terminal-limits';
import { anyoneLooks, method } from './define';

export const TerminalEnding = Type.Object({
  at: Time,
  /** `stopped` with the broker, `lost` in a crash, and `worktreeClosed` by an apply or a discard. */
  cause: oneOf(['exited', 'killed', 'worktreeClosed', 'stopped', 'lost']),
  /** Only of a shell that `exited`. One that a signal ended has 128 and the signal's number. */
  exitCode: nullable(Type.Integer()),
});
export type TerminalEnding = Static<typeof TerminalEnding>;

export const Terminal = Type.Object({
  id: Type.String(),
  projectId: Type.String(),
  /** The task in whose worktree it began; null for the user's own folder. */
  taskId: nullable(Type.String()),
  /** The shell's name and a number, such as "zsh 2". */
  name: Type.String(),
  cwd: Type.String(),
  startedAt: Time,
  /** The program in the foreground, unless that is the shell. Only `terminals.list` tells. */
  program: nullable(Type.String()),
  /** Null while it runs. */
  ending: nullable(TerminalEnding),
  /** Its tab is gone, and its output is kept. */
  closed: Type.Boolean(),
});
export type Terminal = Static<typeof Terminal>;

/** Offsets count every byte that the terminal has ever printed. */
export const TerminalChunk = Type.Object({
  /** Where the bytes begin: later than was asked, if those before are skipped, cleared or no longer kept. */
  offset: Type.Integer(),
  base64: Type.String(),
  size: Type.Integer(),
  /** Whether bytes are left out that the user has not cleared. */
  skipped: Type.Boolean(),
  /** The escape sequences that switch on what the bytes left out had switched on. */
  modes: Type.String(),
  ending: nullable(TerminalEnding),
});
export type TerminalChunk = Static<typeof TerminalChunk>;

export const AgentCommand = Type.Object({
  taskId: Type.String(),
  taskTitle: Type.String(),
  command: Type.String(),
  /** For `artifacts.read`. */
  output: Type.String(),
  startedAt: Time,
  progress: oneOf(['running', 'passed', 'failed', 'stopped']),
  exitCode: nullable(Type.Integer()),
  durationMs: nullable(Type.Integer()),
});
export type AgentCommand = Static<typeof AgentCommand>;

/** Or any unique start of it. */
const terminalId = Type.String({ minLength: 1, maxLength: 64 });
const offset = Type.Integer({ minimum: 0, maximum: Number.MAX_SAFE_INTEGER });
const size = {
  columns: Type.Integer({ minimum: 2, maximum: 2000 }),
  rows: Type.Integer({ minimum: 1, maximum: 2000 }),
};

/** Opening a terminal is on record. What then goes on inside it is not. */
const insideTerminal = { needs: 'command', onlyLooks: true } as const;

export const terminalsApi = {
  /** The caller's own, the oldest first. A role that may not open one has none. */
  'terminals.list': method(
    { projectId: Type.Optional(Type.String()), withClosed: Type.Optional(Type.Boolean()) },
    Type.Object({ terminals: Type.Array(Terminal), mayOpen: Type.Boolean() }),
    anyoneLooks,
  ),
  /** Starts the user's shell in the project's folder, or in a task's worktree. */
  'terminals.open': method({ projectId: Type.String(), taskId: Type.Optional(Type.String()), ...size }, Terminal, {
    needs: 'command',
  }),
  /**
   * With `followBytes` it serves a screen: it waits a while for output, and begins no earlier than the last clear, nor
   * than that many bytes before the end.
   */
  'terminals.read': method(
    { terminalId, offset, followBytes: Type.Optional(Type.Integer({ minimum: 1 })) },
    TerminalChunk,
    insideTerminal,
  ),
  /** The last lines since the last clear, 200 by default, as plain text with known secrets masked. */
  'terminals.tail': method(
    { terminalId, lines: Type.Optional(Type.Integer({ minimum: 1, maximum: 10_000 })) },
    Type.Object({ text: Type.String(), clipped: Type.Boolean() }),
    insideTerminal,
  ),
  /**
   * Calls can overtake each other, so wait for one before the next. `binary` input has one byte to a character. An
   * `answer` to a program's query counts only from the connection that last typed or resized, so it arrives once.
   */
  'terminals.write': method(
    {
      terminalId,
      keystrokes: Type.String({ maxLength: MAX_INPUT_LENGTH }),
      kind: Type.Optional(oneOf(['text', 'binary', 'answer'])),
    },
    Type.Null(),
    insideTerminal,
  ),
  'terminals.resize': method({ terminalId, ...size }, Type.Null(), insideTerminal),
  /** Screens and tails begin at `offset` from now on. The output on disk stays whole. */
  'terminals.clear': method({ terminalId, offset }, Type.Null(), insideTerminal),
  /** Returns once the shell and what it started are gone. Its tab and output stay. */
  'terminals.kill': method({ terminalId }, Terminal, { needs: 'command' }),
  /** Kills it, and deletes its output unless the settings keep that. Closing it again deletes it in any case. */
  'terminals.close': method({ terminalId }, Terminal, { needs: 'command' }),
  /** The latest commands of one task, or of a project's latest tasks, the newest first. */
  'terminals.agentCommands': method(
    { projectId: Type.String(), taskId: Type.Optional(Type.String()) },
    Type.Array(AgentCommand),
    anyoneLooks,
  ),
};

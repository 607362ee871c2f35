import { type Command, parseCommandLine } from '@shared/domain/command-line';
import { ForgeError } from '@shared/errors';
import which from 'which';

function usersShell(env: Record<string, string>): Command {
  if (process.platform === 'win32') return { program: 'powershell.exe', args: ['-NoLogo'] };
  // Terminals on macOS start login shells, and profiles there rely on it.
  return { program: env.SHELL || '/bin/sh', args: process.platform === 'darwin' ? ['-l'] : [] };
}

/** A missing program would otherwise look like a shell that exits at once. */
export async function findShell(setting: string, env: Record<string, string>): Promise<Command> {
  const find = (name: string): Promise<string | null> => which(name, { path: env.PATH, nothrow: true });
  const line = setting.trim();
  // A path alone needs no quotes around its spaces and backslashes.
  const whole = line && (await find(line));
  if (whole) return { program: whole, args: [] };
  const { program, args } = line ? parseCommandLine(line) : usersShell(env);
  const found = await find(program);
  if (found) return { program: found, args };
  throw new ForgeError('PROCESS_START_FAILED', `The shell "${program}" was not found, or cannot be run.`, {
    detail: 'Name another in Settings, under Terminal, or with "forgepilot config set terminalShell".',
    recoverable: true,
  });
}

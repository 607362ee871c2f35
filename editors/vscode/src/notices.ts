import { commands, env, l10n, window } from 'vscode';
import { plain } from './core/plain-text';
import { ProgramError } from './core/program';
import { describeError } from './words';

export type Choice<Value> = [label: string, act: () => Value | PromiseLike<Value>];

/** A notification with buttons. It is not modal, so that the user can read what it is about. */
export async function offer<Value>(
  message: string,
  choices: (Choice<Value> | false)[] = [],
  tone: 'Information' | 'Warning' | 'Error' = 'Information',
): Promise<Value | undefined> {
  const buttons = choices.filter((choice) => choice !== false).map(([title, act]) => ({ title, act }));
  return (await window[`show${tone}Message`](plain(message), ...buttons))?.act();
}

/** In a remote window, a setting of the machine is not among the user's own. */
function openPathSetting(): PromiseLike<unknown> {
  const command = env.remoteName ? 'workbench.action.openRemoteSettings' : 'workbench.action.openSettings';
  return commands.executeCommand(command, { query: 'forgepilot.path' });
}

export function showError(error: unknown): void {
  const wayOut: Choice<unknown> =
    error instanceof ProgramError
      ? [l10n.t('Open Settings'), openPathSetting]
      : [l10n.t('Show Output'), () => commands.executeCommand('forgepilot.showOutput')];
  void offer(describeError(error), [wayOut], 'Error');
}

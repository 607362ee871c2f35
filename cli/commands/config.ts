import type { Command } from 'commander';
import type { Settings } from '@shared/domain/settings';
import { ForgeError } from '@shared/errors';
import { action, type Invocation } from '../invocation';
import { table } from '../terminal/text';

async function readSetting(invocation: Invocation, name: string): Promise<Settings[keyof Settings]> {
  const settings = await (await invocation.broker()).call('settings.get', {});
  if (Object.hasOwn(settings, name)) return settings[name as keyof Settings];
  throw new ForgeError('INVALID_INPUT', `There is no setting "${name}".`, {
    detail: `Choose from: ${Object.keys(settings).join(', ')}.`,
  });
}

async function list(invocation: Invocation): Promise<void> {
  const settings = await (await invocation.broker()).call('settings.get', {});
  invocation.report({ settings }, () => table(Object.entries(settings).map(([name, value]) => [name, String(value)])));
}

async function get(invocation: Invocation, name: string): Promise<void> {
  const value = await readSetting(invocation, name);
  invocation.report({ name, value }, () => String(value));
}

async function set(invocation: Invocation, name: string, text: string): Promise<void> {
  const isNumeric = typeof (await readSetting(invocation, name)) === 'number';
  // Anything else goes as it was typed, and the broker says what is wrong with it.
  const value = isNumeric && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
  await (await invocation.broker()).call('settings.update', { changes: { [name]: value } });
  invocation.report({ name, value }, () => `${name} is now ${JSON.stringify(value)}.`);
}

export function addConfigCommands(program: Command): void {
  const config = program.command('config').description('read and change settings');
  config.command('list').description('print every setting').action(action(list));
  config.command('get').description('print one setting').argument('<name>').action(action(get));
  config.command('set').description('change one setting').argument('<name>').argument('<value>').action(action(set));
}

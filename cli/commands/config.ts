import { type Command, Option } from 'commander';
import { settingEntries, type SettingEntry, type SettingName, type SettingSection } from '@shared/domain/setting-table';
import { matchesWords } from '@shared/domain/task-board';
import { action, type Invocation } from '../invocation';
import { findEntry, parseValue, plainValue, shownValue, type Value } from '../setting-values';
import { bold, dim, indent, lines, paragraphs, table } from '../terminal/text';
import { addProjectConfigCommands } from './config-project';

type Entries = [SettingName, SettingEntry][];

const sectionsOf = (entries: Entries): SettingSection[] => [...new Set(entries.map(([, { section }]) => section))];

function describeRange(entry: SettingEntry): string {
  if (entry.kind === 'choice') return entry.choices.join(' | ');
  if (entry.kind === 'number') return `${entry.min} to ${entry.max}`;
  return entry.kind === 'text' ? 'text' : 'any number of patterns';
}

async function list(invocation: Invocation, options: { section?: SettingSection }): Promise<void> {
  const saved = await (await invocation.broker()).call('settings.get', {});
  const entries = settingEntries.filter(([, { section }]) => section === (options.section ?? section));
  const describe = (wanted: SettingSection): string => {
    const own = entries.filter(([, { section }]) => section === wanted);
    return lines(bold(wanted), indent(table(own.map(([name]) => [name, shownValue(saved[name])]))));
  };
  const settings = Object.fromEntries(entries.map(([name]) => [name, saved[name]]));
  invocation.report({ settings }, () => paragraphs(...sectionsOf(entries).map(describe)));
}

async function search(invocation: Invocation, words: string[]): Promise<void> {
  const saved = await (await invocation.broker()).call('settings.get', {});
  const found = settingEntries.filter(([name, { section, label, hint }]) =>
    matchesWords(words.join(' '), name, section, label, hint),
  );
  const describe = ([name, entry]: Entries[number]): string =>
    lines(
      `${bold(name)} = ${shownValue(saved[name])} ${dim(`(${entry.section}; ${describeRange(entry)})`)}`,
      indent(`${entry.label}. ${entry.hint}`),
    );
  invocation.report({ settings: found.map(([name, entry]) => ({ name, value: saved[name], ...entry })) }, () =>
    found.length > 0 ? paragraphs(...found.map(describe)) : 'No setting matches.',
  );
}

async function get(invocation: Invocation, given: string): Promise<void> {
  const [name] = findEntry(settingEntries, given);
  const value = (await (await invocation.broker()).call('settings.get', {}))[name];
  invocation.report({ name, value }, () => plainValue(value));
}

async function change(invocation: Invocation, name: SettingName, wanted: Value): Promise<void> {
  const value = (await (await invocation.broker()).call('settings.update', { changes: { [name]: wanted } }))[name];
  invocation.report({ name, value }, () => `${name} is now ${JSON.stringify(value)}.`);
}

function set(invocation: Invocation, given: string, words: string[]): Promise<void> {
  const [name, entry] = findEntry(settingEntries, given);
  return change(invocation, name, parseValue(name, entry, words));
}

function reset(invocation: Invocation, given: string): Promise<void> {
  const [name, { initial }] = findEntry(settingEntries, given);
  return change(invocation, name, initial);
}

export function addConfigCommands(program: Command): void {
  const config = program.command('config').description("read and change settings, and a project's");
  config
    .command('list')
    .description('print every setting')
    .addOption(new Option('--section <name>', 'only those of one section').choices(sectionsOf(settingEntries)))
    .action(action(list));
  config
    .command('search')
    .description('find settings, with their meaning and what they take')
    .argument('[word...]')
    .action(action(search));
  config.command('get').description('print one setting').argument('<name>').action(action(get));
  config
    .command('set')
    .description('change one setting')
    .argument('<name>')
    .argument('<value...>', 'for a list, all of its entries')
    .action(action(set));
  config.command('reset').description('give one setting its default').argument('<name>').action(action(reset));
  addProjectConfigCommands(config);
}

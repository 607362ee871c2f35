import { Argument, type Command } from 'commander';
import type { ProjectAccess } from '@shared/domain/access';
import type { Project } from '@shared/domain/project';
import { type SandboxLevel, sandboxLevels } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { action, type Invocation } from '../invocation';
import { pickPermits } from '../plan-edits';
import { bold, dim, indent, lines, oneLine, paragraphs, table } from '../terminal/text';
import { numberedPermits, RULE_REACH } from '../views/permit';
import { describeSandbox } from '../views/sandbox';

const lists = {
  'allowed-domains': ['allowedDomains', 'every command can reach them'],
  'denied-domains': ['deniedDomains', 'out of reach, also for an install that you allow'],
  readable: ['readablePaths', 'the model reads only these paths; with none, all'],
  writable: ['writablePaths', 'the model edits only these paths; with none, all'],
  forbidden: ['forbiddenPaths', 'paths that are neither read nor edited, whatever you approve'],
  sensitive: ['sensitivePaths', 'more files to hide from the model and from commands'],
  'granted-files': ['grantedFiles', 'sensitive files that commands may read'],
  'granted-variables': ['grantedVariables', 'names from your environment, for the checks and for commands that ask'],
} as const satisfies Record<string, [keyof ProjectAccess, string]>;
type ListName = keyof typeof lists;

const levelMeanings: Record<SandboxLevel, string> = {
  'read-only': 'commands cannot write to the worktree, so most builds fail',
  'workspace-write': 'commands write only to the worktree and to private temporary folders (the default)',
  container: 'commands run in an image of your choice, under Docker or Podman',
  'full-access': 'no sandbox: commands, and tests that the model writes, can read, change and send all your files',
};

const helpTable = (title: string, rows: [string, string][]): string =>
  `\n${title}:\n${rows.map(([name, meaning]) => `  ${name.padEnd(19)}${meaning}`).join('\n')}`;

async function report(invocation: Invocation, { id, name, path, access }: Project): Promise<void> {
  const confinement = invocation.json ? '' : await describeSandbox(await invocation.broker(), id);
  const rows = Object.entries(lists).map(([list, [field]]) => [
    dim(list),
    oneLine(access[field].join(', ')) || dim(list === 'readable' || list === 'writable' ? 'all' : 'none'),
  ]);
  invocation.report({ access }, () =>
    paragraphs(
      `${bold(oneLine(name))} ${dim(oneLine(path))}`,
      lines(`${bold('Sandbox')} ${access.sandbox}`, indent(confinement)),
      table(rows),
      lines(
        bold('Saved rules'),
        indent(access.rules[0] ? lines(numberedPermits(access.rules), dim(RULE_REACH)) : 'None.'),
      ),
    ),
  );
}

async function update(
  invocation: Invocation,
  change: (access: ProjectAccess) => Partial<ProjectAccess>,
): Promise<void> {
  const { id: projectId, access } = await invocation.openProject();
  const broker = await invocation.broker();
  return report(invocation, await broker.call('access.update', { projectId, changes: change(access) }));
}

function add(invocation: Invocation, list: ListName, entries: string[]): Promise<void> {
  const [field] = lists[list];
  return update(invocation, (access) => ({ [field]: [...access[field], ...entries] }));
}

function remove(invocation: Invocation, list: ListName | 'rules', entries: string[]): Promise<void> {
  return update(invocation, (access) => {
    if (list === 'rules') {
      const picked = pickPermits(access.rules, entries, "the project's rules");
      return { rules: access.rules.filter((rule) => !picked.includes(rule)) };
    }
    const [field] = lists[list];
    const unknown = entries.find((entry) => !access[field].includes(entry));
    if (unknown === undefined) return { [field]: access[field].filter((entry) => !entries.includes(entry)) };
    throw new ForgeError('INVALID_INPUT', `"${unknown}" is not in the list ${list}.`, {
      detail: `It holds: ${access[field].join(', ') || 'nothing'}.`,
    });
  });
}

export function addAccessCommands(program: Command): void {
  const access = program.command('access').description("see and change what the project's tasks may reach");
  const listNames = Object.keys(lists);
  access
    .command('show', { isDefault: true })
    .description('print the sandbox level, the lists and the saved rules')
    .action(action(async (invocation) => report(invocation, await invocation.openProject())));
  access
    .command('sandbox')
    .description('set the sandbox level')
    .addArgument(new Argument('<level>').choices(sandboxLevels))
    .option('--image <name>', 'for the level container, such as node:24')
    .addHelpText('after', helpTable('Levels', Object.entries(levelMeanings)))
    .action(
      action((invocation, sandbox: SandboxLevel, { image }: { image?: string }) =>
        update(invocation, ({ containerImage }) => ({ sandbox, containerImage: image ?? containerImage })),
      ),
    );
  access
    .command('add')
    .description('add entries to a list')
    .addArgument(new Argument('<list>').choices(listNames))
    .argument('<entry...>', 'domains, names of variables, or patterns as in .gitignore')
    .addHelpText(
      'after',
      helpTable(
        'Lists',
        Object.entries(lists).map(([name, [, meaning]]) => [name, meaning]),
      ),
    )
    .action(action(add));
  access
    .command('remove')
    .description('remove entries from a list, or saved rules')
    .addArgument(new Argument('<list>').choices([...listNames, 'rules']))
    .argument('<entry...>', 'as they are printed; for a rule, its number or its command or path')
    .action(action(remove));
}

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Command } from 'commander';
import { readSkills, readSkillText } from '@shared/api/skills-paging';
import { type ErrorData, toErrorData } from '@shared/errors';
import { type ExitCode, exitCodes } from '../exit-codes';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { bold, dim, indent, lines, oneLine, paragraphs, red } from '../terminal/text';
import { describeSteps } from '../views/next-steps';
import { describeOffers, describeSkills } from '../views/skills';
import { type McpScope, scopeHere } from './mcp-scope';

/** A folder that looks like a project is opened as one. In any other, only the user's skills count. */
function skillScope(invocation: Invocation): Promise<McpScope> {
  const looksLikeProject =
    process.cwd() !== homedir() && ['.git', '.agents', '.claude'].some((name) => existsSync(name));
  return looksLikeProject ? findProject(invocation) : scopeHere(invocation);
}

async function list(invocation: Invocation): Promise<void> {
  const { broker, projectId } = await skillScope(invocation);
  const all = await readSkills(broker, projectId);
  const skills = all.filter(({ state }) => state === 'ready');
  const unavailable = all.filter(({ state }) => state !== 'ready');
  invocation.report({ skills, unavailable }, () =>
    paragraphs(
      describeSkills(skills) || 'No skill can be loaded.',
      unavailable.length > 0 && lines(bold('Not available'), describeSkills(unavailable)),
      !projectId && describeSteps([['skills list -C .', 'open this folder as a project, and include its own']]),
    ),
  );
}

async function show(invocation: Invocation, name: string, path: string | undefined): Promise<void> {
  const { broker, projectId } = await skillScope(invocation);
  const { text, files, fileCount } = await readSkillText(broker, { name, projectId, path });
  const names = lines(...files.map(oneLine), fileCount > files.length && `and ${fileCount - files.length} more`);
  invocation.report({ name, text, files }, () => paragraphs(text, names && lines(bold('Files'), indent(names))));
}

async function switchTo(
  invocation: Invocation,
  name: string,
  enabled: boolean | null,
  forProject = false,
): Promise<void> {
  const { broker, projectId } = await (forProject ? findProject : skillScope)(invocation);
  const skill = await broker.call('skills.switch', { name, projectId, enabled, forProject });
  const isOverruled = enabled !== null && skill.state === (enabled ? 'off' : 'ready');
  invocation.report(skill, () =>
    paragraphs(
      describeSkills([skill]),
      isOverruled && describeSteps([[`skills reset ${name} --project`, "take back this project's own choice"]]),
    ),
  );
}

async function search(invocation: Invocation, site: string, words: string[]): Promise<void> {
  invocation.hint(`Asking ${site}…`);
  const found = await (await invocation.broker()).call('skills.search', { site, query: words.join(' ') });
  const hidden = found.total - found.skills.length;
  invocation.report(found, () =>
    paragraphs(
      describeOffers(found.skills) || `${found.index} has no such skill.`,
      hidden > 0 && `${hidden} more match. Give more words.`,
      found.total > 0 && describeSteps([[`skills install ${site} NAME`, 'install one for all projects']]),
    ),
  );
}

async function install(
  invocation: Invocation,
  site: string,
  name: string,
  options: { digest?: string },
): Promise<void> {
  invocation.hint(`Downloading ${name}…`);
  const skill = await (await invocation.broker()).call('skills.install', { site, name, digest: options.digest });
  invocation.report(skill, () =>
    paragraphs(
      lines(describeSkills([skill]), dim(`Verified: ${skill.installation?.digest}`)),
      describeSteps([[`skills show ${skill.name}`, 'read what it tells a model']]),
    ),
  );
}

async function update(invocation: Invocation, named: string | undefined): Promise<ExitCode | void> {
  const broker = await invocation.broker();
  const names = named
    ? [named]
    : (await readSkills(broker)).flatMap(({ name, installation }) => (installation ? name : []));
  const skills: { name: string; changed: boolean; error?: ErrorData }[] = [];
  for (const name of names) {
    invocation.hint(`Looking at ${name}…`);
    try {
      skills.push({ name, ...(await broker.call('skills.update', { name })) });
    } catch (error) {
      if (named) throw error;
      skills.push({ name, changed: false, error: toErrorData(error) });
    }
  }
  const error = skills.find((skill) => skill.error)?.error;
  const outcomes = skills.map(({ name, changed, error }) =>
    error
      ? red(`${name} stays as it was: ${error.message} ${error.detail}`)
      : `${name} ${changed ? 'was updated' : 'is up to date'}.`,
  );
  invocation.report(
    { skills, ...(error && { error }) },
    () => lines(...outcomes) || 'No skill was installed from an index.',
  );
  if (error) return exitCodes.error;
}

async function remove(invocation: Invocation, name: string): Promise<void> {
  await (await invocation.broker()).call('skills.remove', { name });
  invocation.report({ removed: name }, () => `Removed ${name}.`);
}

export function addSkillCommands(program: Command): void {
  const skills = program.command('skills').description('manage skills, the instructions that tasks load when needed');
  const command = (usage: string, description: string): Command => skills.command(usage).description(description);
  const switching = (verb: string, description: string, enabled: boolean | null): Command =>
    command(`${verb} <name>`, description)
      .option('--project', 'for this project alone')
      .action(
        action((invocation, name: string, { project }: { project?: boolean }) =>
          switchTo(invocation, name, enabled, project),
        ),
      );

  skills
    .command('list', { isDefault: true })
    .description('list them, and why any cannot be loaded')
    .action(action(list));
  command('show <name> [file]', 'print its instructions, or one of its files').action(action(show));
  switching('enable', 'let tasks load one', true);
  switching('disable', 'keep one from tasks', false);
  switching('reset', 'take back "enable" or "disable"', null);
  command('search <site> [words...]', "search a site's index of skills").action(action(search));
  command('install <site> <name>', "install one from a site's index, for all projects")
    .option('--digest <sha256:hex>', 'refuse any other version')
    .action(action(install));
  command('update [name]', 'update one that was installed, or all').action(action(update));
  command('remove <name>', 'remove one that was installed').action(action(remove));
}

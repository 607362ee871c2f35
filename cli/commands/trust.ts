import { Argument, type Command } from 'commander';
import type { Project } from '@shared/domain/project';
import { type TrustLevel, trustLevels } from '@shared/domain/vocabulary';
import { action, type Invocation } from '../invocation';
import { print } from '../terminal/output';
import { askChoice } from '../terminal/prompt';
import { bold, dim, indent, lines, paragraphs, table } from '../terminal/text';
import { describeProject, describeReport } from '../views/trust';

const trustMeanings: Record<TrustLevel, string> = {
  'read-only': 'tasks may read, explain and plan',
  write: 'tasks may also edit, in a worktree of their own',
  commands: "tasks may also run the project's checks and commands, in a sandbox where this machine has one",
};

function describeLevel({ trust }: Project): string {
  return `Trust: ${bold(trust)}; ${trustMeanings[trust]}.`;
}

async function trust(invocation: Invocation, level: TrustLevel | undefined): Promise<void> {
  const opened = await invocation.openProject();
  const broker = await invocation.broker();
  if (level) {
    const project = await broker.call('projects.trust', { projectId: opened.id, level });
    return invocation.report(project, () => lines(describeProject(project), describeLevel(project)));
  }
  const report = await broker.call('trust.report', { projectId: opened.id });
  const howToChange = `To change it: forgepilot trust ${trustLevels.join('|')}`;
  invocation.report({ ...opened, report }, () =>
    paragraphs(describeProject(opened), describeReport(report), lines(describeLevel(opened), howToChange)),
  );
}

export async function askForTrust(invocation: Invocation, project: Project): Promise<void> {
  const broker = await invocation.broker();
  const report = await broker.call('trust.report', { projectId: project.id });
  const levels = table(trustLevels.map((level) => [level, dim(trustMeanings[level])]));
  print(`${paragraphs(describeProject(project), describeReport(report), indent(levels))}\n`);
  const level = await askChoice('How far do you trust this project?', trustLevels);
  if (level) await broker.call('projects.trust', { projectId: project.id, level });
  print();
}

export function addTrustCommand(program: Command): void {
  program
    .command('trust')
    .description('show what the project would run, or set what tasks may do in it')
    .addArgument(new Argument('[level]', 'a new project is read-only').choices(trustLevels))
    .action(action(trust));
}

import path from 'node:path';
import type { Command } from 'commander';
import { listAllTasks } from '@shared/api/paging';
import { showInvisible, waitsForUser } from '@shared/domain/approvals';
import type { Task } from '@shared/domain/task';
import { action, type Invocation } from '../invocation';
import { bold, count, dim, indent, lines, oneLine, paragraphs } from '../terminal/text';
import { describeLimit } from '../views/limit';
import { describeSteps, shortId } from '../views/next-steps';
import { describeStatus } from '../views/task';

function gistOf({ waitingFor, plan, changes, error }: Task): string {
  switch (waitingFor?.kind) {
    case 'plan':
      return `${count(plan?.content.steps.length ?? 0, 'step')}: ${plan?.content.goal}`;
    case 'tool':
      return `${waitingFor.tool} ${waitingFor.subject} (${waitingFor.risk} risk)`;
    case 'answers':
      return waitingFor.questions.map(({ text }) => text).join(' ');
    case 'patch':
      return `${count(changes.length, 'file')} changed`;
    case 'limit':
      return describeLimit(waitingFor);
    case undefined:
      return error?.message ?? 'It can be resumed.';
  }
}

function describeWaiting(task: Task): string {
  return lines(
    `${shortId(task)}  ${bold(oneLine(task.title))}  ${dim(oneLine(path.basename(task.projectPath)))}`,
    indent(`${describeStatus(task.status)}: ${showInvisible(gistOf(task))}`),
  );
}

async function listApprovals(invocation: Invocation): Promise<void> {
  const project = await invocation.openNamedProject();
  const tasks = (await listAllTasks(await invocation.broker(), project?.id))
    .filter(waitsForUser)
    .sort((one, other) => one.updatedAt.localeCompare(other.updatedAt));
  invocation.report({ tasks }, () =>
    tasks[0]
      ? paragraphs(
          ...tasks.map(describeWaiting),
          describeSteps([[`show ${shortId(tasks[0])}`, 'read it whole, with the commands that decide it']]),
        )
      : 'Nothing waits for you.',
  );
}

export function addApprovalsCommand(program: Command): void {
  program
    .command('approvals')
    .description("list all that waits for you, or with -C one project's")
    .action(action(listApprovals));
}

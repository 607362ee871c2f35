import path from 'node:path';
import { type Command, Option } from 'commander';
import { listAllTasks } from '@shared/api/paging';
import type { Task } from '@shared/domain/task';
import {
  checkTally,
  currentStep,
  diffSize,
  elapsedMs,
  filterTasks,
  formatElapsed,
  sortTasks,
  type Standing,
  standingNames,
  type TaskOrder,
  taskOrders,
} from '@shared/domain/task-board';
import { type TaskMode, taskModes } from '@shared/domain/vocabulary';
import { action, type Invocation } from '../invocation';
import { dim, localTime, oneLine, red, table } from '../terminal/text';
import { shortId, typed } from '../views/next-steps';
import { describeStatus } from '../views/task';
import { wholeNumber } from './options';

interface ListOptions {
  status?: Standing;
  mode?: TaskMode;
  sort?: TaskOrder;
  limit?: number;
  long?: boolean;
}

function figuresOf(task: Task): string[] {
  const [step, size, tally] = [currentStep(task), diffSize(task), checkTally(task)];
  const checks = tally ? `${tally.passed}/${tally.of}` : '';
  return [
    step ? `${step.step}/${step.of}` : '',
    formatElapsed(elapsedMs(task, Date.now())),
    task.usage.costUsd > 0 ? `$${task.usage.costUsd.toFixed(4)}` : '',
    size.files > 0 ? `+${size.additions} -${size.deletions}` : '',
    task.verdict === 'failed' ? red(checks) : checks,
  ];
}

function describeTasks(tasks: Task[], long = false): string {
  const figures = long ? ['STEP', 'ELAPSED', 'COST', 'DIFF', 'CHECKS'] : [];
  const rows = tasks.map((task) => [
    shortId(task),
    describeStatus(task.status),
    ...(long ? figuresOf(task) : []),
    dim(localTime(task.updatedAt).replace(/:\d\d$/, '')),
    oneLine(path.basename(task.projectPath)),
    oneLine(task.title),
  ]);
  return table([['ID', 'STATUS', ...figures, 'UPDATED', 'PROJECT', 'TITLE'].map(dim), ...rows]);
}

async function listTasks(invocation: Invocation, words: string[], options: ListOptions): Promise<void> {
  const { status: standing, mode, sort, limit, long } = options;
  const project = await invocation.openNamedProject();
  const all = await listAllTasks(await invocation.broker(), project?.id);
  const found = filterTasks(all, { text: words.join(' '), standing, mode });
  const tasks = (sort ? sortTasks(found, sort) : found).slice(0, limit || undefined);
  invocation.report({ tasks }, () => {
    if (all.length === 0) return `No tasks yet. Start one with: ${typed('run "…"')}`;
    return tasks.length > 0 ? describeTasks(tasks, long) : 'No task matches.';
  });
}

export function addTaskListCommand(program: Command): void {
  program
    .command('tasks')
    .description("list or search all tasks, or with -C one project's")
    .argument('[words...]', "each must be in the title, the request, the folder's name or a changed path")
    .addOption(new Option('--status <status>', 'only tasks that stand so').choices(standingNames))
    .addOption(new Option('--mode <mode>', 'only tasks in this mode').choices(taskModes))
    .addOption(new Option('--sort <order>', 'the latest or largest first').choices(taskOrders))
    .option('--limit <n>', 'at most this many; 0 is all', wholeNumber())
    .option('-l, --long', 'add step, elapsed time, cost, diff size and checks')
    .action(action(listTasks));
}

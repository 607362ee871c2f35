import type { Project } from '@shared/domain/project';
import type { Task } from '@shared/domain/task';
import { bold, dim, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { dollars } from '../views/limit';
import { describeStatus } from '../views/task';
import { paint, spread } from './paint';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

/** `model` is the one that a new task would get. */
export function drawHeader(project: Project, model: string | null, task: Task | null, width: number): string[] {
  const { inputTokens = 0, outputTokens = 0, costUsd = 0 } = task?.usage ?? {};
  const name = task?.model.scripted ? t`scripted model` : task && !task.checksOnly ? task.model.name : model;
  const use = `${t`${compact.format(inputTokens + outputTokens)} tokens`} · ${dollars(costUsd)} `;
  const trust = project.trust === 'read-only' ? ` · ${t`read-only`}` : '';
  return [
    spread(` ${bold(task?.title ?? 'ForgePilot')}`, `${task ? describeStatus(task.status) : dim(t`new task`)} `, width),
    spread(` ${name ? dim(name) : yellow(t`no model`)}${dim(` · ${project.name}${trust}`)}`, dim(use), width),
    paint(dim('─'.repeat(width))),
  ];
}

export const HEADER_ROWS = 3;

import type { Settings } from '@shared/domain/settings';
import type { Invocation } from '../invocation';
import { print } from '../terminal/output';
import { bold, cyan, dim, lines, oneLine } from '../terminal/text';
import { speak, t } from '../terminal/words';
import { shortId, typed } from '../views/next-steps';
import { describeStatus } from '../views/task';
import { Session } from './session';

async function chooseLanguage({ language }: Settings): Promise<void> {
  const locale = language === 'system' ? new Intl.DateTimeFormat().resolvedOptions().locale : language;
  if (!locale.startsWith('zh')) return;
  const [{ catalogue }, { phrases }] = await Promise.all([import('@shared/sentences/zh-CN'), import('./zh-CN')]);
  speak(phrases, catalogue);
}

/** The terminal mode. */
export async function chat(invocation: Invocation, taskId: string | undefined): Promise<void> {
  const broker = await invocation.broker();
  await chooseLanguage(await broker.call('settings.get', {}));
  const first = taskId === undefined ? null : await broker.call('tasks.get', { taskId });
  const project = await (first
    ? broker.call('projects.get', { projectId: first.projectId })
    : invocation.openProject());
  const session = new Session(invocation, broker, project);
  await session.run(first);
  const { task } = session;
  if (!task) return;
  print(
    lines(
      `${bold(oneLine(task.title))} ${dim('·')} ${describeStatus(task.status)}`,
      t`Pick it up in the window, or with ${cyan(typed(`chat ${shortId(task)}`))}`,
    ),
  );
}

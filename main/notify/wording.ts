// What people read in a chat.
import type { MessageLanguage } from '@shared/domain/notify-terms';
import type { TaskStatus } from '@shared/domain/task-status';
import type { TaskNews } from './tables';

const headlines: Partial<Record<TaskStatus, Record<MessageLanguage, string>>> = {
  queued: { en: 'The task is queued', 'zh-CN': '任务已排队' },
  clarifying: { en: 'A task has questions for you', 'zh-CN': '任务有问题等你回答' },
  awaitingPlanApproval: { en: 'A plan waits for approval', 'zh-CN': '计划等待批准' },
  awaitingToolApproval: { en: 'An action waits for approval', 'zh-CN': '操作等待批准' },
  awaitingPatchApproval: { en: 'A change is ready to apply', 'zh-CN': '变更等待应用' },
  paused: { en: 'A task is paused', 'zh-CN': '任务已暂停' },
  interrupted: { en: 'A task was interrupted', 'zh-CN': '任务已中断' },
  completed: { en: 'A task is completed', 'zh-CN': '任务已完成' },
  failed: { en: 'A task has failed', 'zh-CN': '任务失败' },
  cancelled: { en: 'A task was cancelled', 'zh-CN': '任务已取消' },
  rolledBack: { en: 'A task was rolled back', 'zh-CN': '任务已回滚' },
};
const testLines = { en: 'This is a test message', 'zh-CN': '这是一条测试消息' };
const refusalLines = { en: 'No task was started', 'zh-CN': '未能创建任务' };

/** `lead` is ours. `quoted` comes from users and models, and must not become a link or a mention. */
export interface ChatMessage {
  lead: string;
  quoted: string;
}

/** A line break or a change of direction could pass for a line of ours. */
const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ').toWellFormed();

export function leadOf(id: string, status: TaskStatus, language: MessageLanguage): string {
  return `ForgePilot: ${headlines[status]?.[language] ?? status}\nforgepilot show ${id.slice(0, 8)}`;
}

export function refusalOf(cause: string, language: MessageLanguage): ChatMessage {
  return { lead: `ForgePilot: ${refusalLines[language]}`, quoted: oneLine(cause) };
}

/** Without a task it is a test. */
export function messageOf(task: TaskNews | null, language: MessageLanguage): ChatMessage {
  if (!task) return { lead: `ForgePilot: ${testLines[language]}`, quoted: '' };
  const lines = [`${task.projectName}: ${task.title}`, ...(task.error ? [task.error.message] : [])];
  return { lead: leadOf(task.id, task.status, language), quoted: lines.map(oneLine).join('\n') };
}

const WECOM_MAX_BYTES = 2048;

/** Even in plain text, WeCom reads `<@user>` as a mention and `<a>` as a link, and it has no escape for them. */
export function weComText({ lead, quoted }: ChatMessage): string {
  const text = `${lead}\n${quoted.replaceAll('<', '＜')}`.trimEnd();
  if (Buffer.byteLength(text) <= WECOM_MAX_BYTES) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(WECOM_MAX_BYTES - Buffer.byteLength('…')));
  return `${text.slice(0, read)}…`;
}

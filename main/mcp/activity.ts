import type { McpCall, McpLogLine } from '@shared/domain/mcp';
import type { ErrorData } from '@shared/errors';

/** Both together fit in one page. */
const MAX_CALLS = 30;
const MAX_LOG_LENGTH = 40_000;
/** What a line takes besides its text. */
const LINE_OVERHEAD = 100;

/** What has happened to one server, in every task. Only in memory: the audit log has the calls for good. */
export class Activity {
  calls: McpCall[] = [];
  log: McpLogLine[] = [];
  /** Why it last failed, unless it has started since. */
  error: ErrorData | null = null;
  /** Set once it has asked for a sign-in: the scopes that the present one lacks, if any. */
  wantedScope: string | null = null;

  noteCall(call: McpCall): void {
    this.calls = [...this.calls, call].slice(-MAX_CALLS);
  }

  noteLines(taskId: string | null, lines: string[]): void {
    const time = new Date().toISOString();
    const all = [...this.log, ...lines.map((text) => ({ time, taskId, text }))];
    let length = 0;
    this.log = all.slice(all.findLastIndex(({ text }) => (length += text.length + LINE_OVERHEAD) > MAX_LOG_LENGTH) + 1);
  }
}

/** By the server's id. */
export const activities = new Map<string, Activity>();

export function activityOf({ id }: { id: string }): Activity {
  const activity = activities.get(id) ?? new Activity();
  activities.set(id, activity);
  return activity;
}

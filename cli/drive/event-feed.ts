import type { TaskEvent } from '@shared/domain/events';
import { escapeControls, render } from '../terminal/text';
import { summariseEvent } from '../views/event';

/** Progress for a program that runs a command with `--json`, whose standard output must hold one value alone. */
export function feedEvent(event: TaskEvent): void {
  if (process.env.FORGEPILOT_PROGRESS?.trim() !== '1') return;
  const gist = render(summariseEvent(event), false);
  process.stderr.write(`${escapeControls(JSON.stringify({ ...event, gist }))}\n`);
}

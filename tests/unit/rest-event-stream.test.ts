import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setImmediate as turn } from 'node:timers/promises';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import type { Task } from '@shared/domain/task';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EventStream } from '../../main/hosts/web/rest/event-stream';
import type { Broker } from '../../main/hosts/web/rest/route';

/** A stream of a task that is kept in memory, to a client that reads nothing until it is told to. */
async function following() {
  const out = new PassThrough({ highWaterMark: 1024 });
  const stream = new EventStream(out, 0);
  const stored: TaskEvent[] = [];
  const task = { status: 'executing', sequence: 0 } as Task;
  const call = async (method: string, { after }: { after: number }) =>
    method === 'tasks.get' ? { ...task } : stored.slice(after, after + 10);
  const done = stream.run({ call } as Broker, 't');
  await turn();
  async function commit(status: Task['status'] = 'executing') {
    stored.push({ sequence: ++task.sequence, text: 'x'.repeat(100) } as unknown as TaskEvent);
    task.status = status;
    await stream.news.event(stored.at(-1)!);
    await stream.news.task({ ...task });
    await stream.news.delta({ text: 'more' } as MessageDelta);
  }
  return { out, done, commit };
}

test('a slow client costs a page of memory, and still gets each event once and in order', async () => {
  const { out, done, commit } = await following();
  for (let count = 1; count < 2000; count++) await commit();
  await turn();
  expect(out.writableLength + out.readableLength).toBeLessThan(5000);

  const read = text(out);
  await commit('completed');
  await done;
  out.end();
  const ids = [...(await read).matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id));
  expect(ids).toEqual(Array.from({ length: 2000 }, (_, index) => index + 1));
});

test('a quiet stream is kept alive, and a client that has stopped reading is dropped', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { out, done, commit } = await following();
  vi.advanceTimersByTime(15_000);
  expect(String(out.read())).toBe(':\n\n');
  for (let count = 0; count < 100; count++) await commit();
  await turn();
  vi.advanceTimersByTime(60_000);
  await done;
  expect([out.destroyed, vi.getTimerCount()]).toEqual([true, 0]);
});

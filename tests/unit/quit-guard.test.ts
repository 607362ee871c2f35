import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { QuitGuard } from '../../main/hosts/desktop/quit-guard';
import { wordsFor } from '../../main/hosts/desktop/words';

function guarded(hasRunningTasks: boolean, answers: boolean[] = [], hasRunningShells = false) {
  const confirm = vi.fn(async () => answers.shift()!);
  const guard = new QuitGuard(confirm);
  const stop = vi.fn(async () => guard.release());
  guard.protect({ hasRunningTasks: () => hasRunningTasks, hasRunningShells: () => hasRunningShells, stop });
  function isHeldBack() {
    const preventDefault = vi.fn();
    guard.onQuit({ preventDefault });
    return preventDefault.mock.calls.length > 0;
  }
  return { guard, confirm, stop, isHeldBack };
}

test('with no task running, quitting stops the broker unasked and then goes through', async () => {
  const { confirm, stop, isHeldBack } = guarded(false);
  expect(isHeldBack()).toBe(true);
  await nextTurn();
  expect(stop).toHaveBeenCalledOnce();
  expect(confirm).not.toHaveBeenCalled();
  expect(isHeldBack()).toBe(false);
});

test('with tasks running, one question is asked at a time, and only a yes stops them', async () => {
  const { confirm, stop, isHeldBack } = guarded(true, [false, true]);
  expect([isHeldBack(), isHeldBack()]).toEqual([true, true]);
  await nextTurn();
  expect(confirm).toHaveBeenCalledOnce();
  expect(stop).not.toHaveBeenCalled();

  expect(isHeldBack()).toBe(true);
  await nextTurn();
  expect(stop).toHaveBeenCalledOnce();
  expect(isHeldBack()).toBe(false);
});

test.each([
  [false, 'Quit while terminals are running?', /^Terminals will be ended/],
  [true, 'Quit while tasks and terminals are running?', /^Tasks will be.*Terminals will be ended/s],
])('a live shell is asked about too (tasks: %s)', async (hasRunningTasks, message, detail) => {
  const { confirm, stop, isHeldBack } = guarded(hasRunningTasks, [false], true);
  expect(isHeldBack()).toBe(true);
  await nextTurn();
  expect(confirm).toHaveBeenCalledExactlyOnceWith({
    message,
    detail: expect.stringMatching(detail),
    buttons: ['Keep Running', 'Quit'],
  });
  expect(stop).not.toHaveBeenCalled();
});

test('edits that are stored nowhere are asked about, while the broker can still save them', async () => {
  const { guard, confirm, stop, isHeldBack } = guarded(false, [false]);
  guard.page = { hasUnsavedEdits: true, words: wordsFor('en-GB') };
  expect(isHeldBack()).toBe(true);
  await nextTurn();
  expect(confirm).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ message: 'Quit without saving?' }));
  expect(stop).not.toHaveBeenCalled();
});

test("the question is in the page's language", async () => {
  const { guard, confirm, isHeldBack } = guarded(true, [false]);
  guard.page = { hasUnsavedEdits: false, words: wordsFor('zh-CN') };
  isHeldBack();
  await nextTurn();
  expect(confirm).toHaveBeenCalledExactlyOnceWith({
    message: '仍有任务在运行，要退出吗？',
    detail: expect.stringMatching(/^任务将被中断/),
    buttons: ['继续运行', '退出'],
  });
});

test('a reload or a closed window asks before it loses an edit, and stops nothing', async () => {
  const confirm = vi.fn().mockResolvedValueOnce(false).mockResolvedValue(true);
  const [guard, stop, leave, preventDefault] = [new QuitGuard(confirm), vi.fn(), vi.fn(), vi.fn()];
  guard.protect({ hasRunningTasks: () => true, hasRunningShells: () => true, stop });
  const counts = () => [confirm, leave].map(({ mock }) => mock.calls.length);
  await guard.leavePage(leave);
  expect(counts()).toEqual([0, 1]);
  guard.page.hasUnsavedEdits = true;
  await guard.leavePage(leave);
  expect(counts()).toEqual([1, 1]);
  await guard.leavePage(leave);
  expect(counts()).toEqual([2, 2]);
  await new Promise<void>((closed) => guard.onClose({ preventDefault }, closed));
  guard.release();
  guard.onClose({ preventDefault }, leave);
  expect(counts()).toEqual([3, 2]);
  expect(preventDefault).toHaveBeenCalledOnce();
  expect(stop).not.toHaveBeenCalled();
});

import type { EventBody, MessageDelta, TaskEvent } from '@shared/domain/events';
import { ForgeError, toErrorData } from '@shared/errors';
import { describe, expect, it } from 'vitest';
import { emptyConversation } from '../../renderer/features/conversation/entries';
import { foldConversation } from '../../renderer/features/conversation/fold';

type Item = EventBody | Pick<MessageDelta, 'type' | 'role' | 'channel' | 'text'>;

const stamp = (items: Item[]) =>
  items.map((item, index) => ({ version: 1, taskId: 't', time: '', sequence: index + 1, ...item }) as TaskEvent);
const fold = (...items: Item[]) => foldConversation(emptyConversation, stamp(items));

const delta = (text: string, channel: 'text' | 'reasoning' = 'text'): Item => ({
  type: 'message-delta',
  role: 'coder',
  channel,
  text,
});
const moves = (from: string, to: string) => ({ type: 'status-changed', from, to }) as Item;
const starts = (callId: string, tool = 'run_command'): Item => ({
  type: 'tool-start',
  callId,
  role: 'coder',
  tool,
  subject: 'a',
  reason: '',
});
const ends = (callId: string, tool = 'run_command', error = null as null | typeof refusal): Item => ({
  type: 'tool-result',
  callId,
  tool,
  error,
  preview: 'done',
  durationMs: 1,
});
const runs = (runId: string, callId: string | null = null): Item => ({
  type: 'command-started',
  runId,
  callId,
  command: 'npm test',
  check: 'test',
  output: `${runId}.log`,
});
const exits = (runId: string, exitCode: number): Item => ({
  type: 'command-finished',
  runId,
  passed: exitCode === 0,
  exitCode,
  error: null,
  durationMs: 1,
});
const proposes = (version: number): Item => ({
  type: 'plan-required',
  plan: { version, content: { goal: 'Greet', steps: [] }, grant: { files: [], commands: [] } },
});
const refusal = toErrorData(new ForgeError('INVALID_INPUT', 'No steps.'));
const request = {
  callId: 'c',
  tool: 'run_command',
  args: {},
  subject: 'a',
  risk: 'medium',
  why: 'unplannedCommand',
} as const;

describe('a streamed reply', () => {
  it('gathers text and reasoning apart', () => {
    const { stream } = fold(delta('Hm', 'reasoning'), delta('One '), delta('two'));
    expect(stream).toEqual({ role: 'coder', reasoning: 'Hm', text: 'One two' });
  });

  it('is replaced by the whole message', () => {
    const conversation = fold(delta('On'), { type: 'assistant-message', role: 'coder', text: 'One two' });
    expect(conversation).toMatchObject({ stream: null, entries: [{ kind: 'assistant', text: 'One two' }] });
  });

  it.each<Item>([{ type: 'notice', notice: 'modelRetry', message: '' }, moves('executing', 'paused'), starts('c')])(
    'is dropped on $type',
    (event) => expect(fold(delta('void'), event, delta('fresh')).stream?.text).toBe('fresh'),
  );

  it('goes on across a message from the user', () => {
    expect(fold(delta('One '), { type: 'user-message', text: 'Hurry' }, delta('two')).stream?.text).toBe('One two');
  });
});

describe('entries', () => {
  it('keep every version of the plan with its decision', () => {
    const { entries } = fold(proposes(1), { type: 'plan-rejected', planVersion: 1, feedback: 'Smaller' }, proposes(2), {
      type: 'plan-approved',
      planVersion: 2,
      inAdvance: false,
    });
    expect(entries).toMatchObject([
      { decision: { outcome: 'rejected', feedback: 'Smaller' } },
      { decision: { outcome: 'approved' } },
    ]);
  });

  it('show a call that has its own card only when it is refused', () => {
    const [tool, asks] = [
      'submit_plan',
      { type: 'questions-required', callId: 'q', questions: [{ text: 'Why?' }] } as Item,
    ];
    const { entries } = fold(
      starts('p', tool),
      ends('p', tool, refusal),
      starts('q', 'ask_user'),
      asks,
      { type: 'questions-answered', callId: 'q', answers: ['So'] },
      ends('q', 'ask_user'),
    );
    expect(entries).toMatchObject([
      { kind: 'tool', progress: 'failed' },
      { kind: 'questions', answers: ['So'] },
    ]);
  });

  it("put a model's command under its call, and group each round of checks", () => {
    const { entries } = fold(
      starts('c'),
      runs('1', 'c'),
      exits('1', 0),
      ends('c'),
      runs('2'),
      exits('2', 0),
      runs('3'),
      exits('3', 1),
      { type: 'repair-started', attempt: 1, of: 3 },
      runs('4'),
    );
    expect(entries).toMatchObject([
      { kind: 'tool', progress: 'passed', runs: [{ runId: '1', progress: 'passed' }] },
      { kind: 'checks', runs: [{ progress: 'passed' }, { progress: 'failed', exitCode: 1 }] },
      { kind: 'repair' },
      { kind: 'checks', runs: [{ progress: 'running' }] },
    ]);
  });

  it('leave nothing running once the task has stopped, also after it resumes', () => {
    const { entries } = fold(
      starts('c'),
      runs('1', 'c'),
      runs('2'),
      moves('executing', 'interrupted'),
      moves('interrupted', 'executing'),
    );
    expect(entries).toMatchObject([
      { progress: 'stopped', runs: [{ progress: 'stopped' }] },
      { runs: [{ progress: 'stopped' }] },
      { milestone: 'resumed' },
    ]);
  });

  it('tell a limit from a pause, and a discard from a rollback', () => {
    const limit: Item = { type: 'limit-reached', limit: 'rounds', value: 3 };
    expect(fold(limit, moves('executing', 'paused')).entries).toMatchObject([{ kind: 'limit' }]);
    expect(fold(moves('executing', 'paused')).entries).toMatchObject([{ milestone: 'paused' }]);
    expect(fold({ type: 'rolled-back', paths: [] }).entries).toMatchObject([{ milestone: 'discarded' }]);
    expect(fold({ type: 'rolled-back', paths: ['a'] }).entries).toMatchObject([{ by: 'rollback', count: 1 }]);
  });
});

it('gives the same conversation however the events are batched, and never changes an earlier one', () => {
  const items = stamp([
    { type: 'session-started', goal: 'Greet', mode: 'execute' },
    proposes(1),
    { type: 'plan-approved', planVersion: 1, inAdvance: true },
    delta('Let '),
    delta('me'),
    { type: 'approval-required', request },
    { type: 'approval-answered', callId: 'c', approved: true, message: '' },
    starts('c'),
    runs('1', 'c'),
    exits('1', 0),
    ends('c'),
    runs('2'),
    exits('2', 0),
    runs('3'),
    moves('validating', 'paused'),
    delta('More'),
  ]);
  const whole = foldConversation(emptyConversation, items);
  for (let cut = 0; cut <= items.length; cut++) {
    const early = foldConversation(emptyConversation, items.slice(0, cut));
    const copy = structuredClone(early);
    const late = foldConversation(early, items.slice(cut));
    expect(late).toEqual(whole);
    expect(early).toEqual(copy);
    if (cut > 0) expect(late.entries[0]).toBe(early.entries[0]);
  }
});

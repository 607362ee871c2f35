import fs from 'node:fs';
import path from 'node:path';
import type { CaseResult, Evaluation } from '@shared/domain/evaluation';
import { describe, expect, it, onTestFinished } from 'vitest';
import { compare, parseBaseline, writeBaseline } from '../../main/evaluation/baseline';
import { listInstances, readInstance } from '../../workers/exec/evaluation/instances';
import { listPredictions, writePrediction } from '../../workers/exec/evaluation/predictions';
import { tempFolder } from '../support/project';

describe('a baseline', () => {
  const run = { kind: 'score', status: 'finished', model: 'small' } as Evaluation;
  const results = (states: Record<string, CaseResult['state']>, inputTokens = 100) =>
    Object.entries(states).map(
      ([id, state]) => ({ id, state, inputTokens, outputTokens: 0, costUsd: null, durationMs: 1000 }) as CaseResult,
    );
  const parse = (text: string) => parseBaseline(text, false, ['a', 'b', 'c']);
  const saved = writeBaseline(run, results({ a: 'solved', b: 'unsolved', c: 'solved' }), null);

  it('fails for a lost task, whatever is gained, unless the loss is allowed', () => {
    const now = results({ a: 'unsolved', b: 'solved' });
    expect(compare(run, now, parse(saved))).toMatchObject({
      passed: false,
      lost: ['a'],
      gained: ['b'],
      notCompared: ['c'],
    });
    expect(compare(run, now, parse(saved.replace('"allowedLosses": 0', '"allowedLosses": 1'))).passed).toBe(true);
  });

  it('fails for a task that was skipped, and not for one that was not chosen', () => {
    expect(compare(run, results({ a: 'solved', c: 'skipped' }), parse(saved))).toMatchObject({
      passed: false,
      lost: [],
      notCompared: ['b', 'c'],
      skipped: ['c'],
    });
    expect(compare(run, results({ a: 'solved' }), parse(saved))).toMatchObject({ passed: true, skipped: [] });
  });

  it('bounds the growth of a sum, over the tasks on both sides', () => {
    const baseline = parse(saved.replace('"tokens": null', '"tokens": 50'));
    expect([150, 151].map((tokens) => compare(run, results({ a: 'solved' }, tokens), baseline).passed)).toEqual([
      true,
      false,
    ]);
  });

  it('never passes for want of anything to compare', () => {
    expect(() => compare(run, results({ a: 'skipped' }), parse(saved))).toThrow('no task in common');
    expect(() => compare({ ...run, status: 'cancelled' }, results({ a: 'solved' }), parse(saved))).toThrow(
      'not finished',
    );
    const boundsCost = parse(saved.replace('"costUsd": null', '"costUsd": 10'));
    expect(() => compare(run, results({ a: 'solved' }), boundsCost)).toThrow('bounds costUsd');
  });

  it("keeps the user's comments and allowances when it is saved again", () => {
    const text = saved.replace('"allowedLosses": 0', '// It varies.\n  "allowedLosses": 2');
    const again = (model: string) =>
      writeBaseline({ ...run, model }, results({ b: 'solved' }), { text, baseline: parse(text) });
    expect(again('small')).toContain('// It varies.');
    expect(parse(again('small'))).toMatchObject({
      allowedLosses: 2,
      tasks: { a: { solved: true }, b: { solved: true } },
    });
    expect(Object.keys(parse(again('large')).tasks)).toEqual(['b']);
  });

  it.each([
    ['"a":', '"A":', /line 12: the suite has no task "A"/],
    ['"b":', '"a":', /a is given twice/],
    ['"solved": true', '"solved": "yes"', /line 13: tasks.a.solved must be boolean/],
    ['"allowedLosses"', '"allowedLoses"', /allowedLoses is not known/],
    ['"scripted": false', '"scripted": true', /says nothing of any model/],
  ])('is refused with %s as %s', (from, to, cause) => {
    expect(() => parse(saved.replace(from, to))).toThrow(cause);
  });

  it('of a model is out of reach of a scripted run', () => {
    expect(() => parseBaseline(saved, true, ['a', 'b', 'c'])).toThrow('neither meet nor replace');
  });
});

function fileOf(content: string, name = 'file.json') {
  const file = path.join(tempFolder(onTestFinished), name);
  fs.writeFileSync(file, content);
  return file;
}

describe("SWE-bench's files", () => {
  const one = {
    instance_id: 'o__n-1',
    repo: 'o/n',
    base_commit: 'a'.repeat(40),
    problem_statement: 'Broken',
    patch: 'ANSWER',
  };
  const two = { ...one, instance_id: 'o__n-2' };
  const [first, second] = [one, two].map((instance) => JSON.stringify(instance));

  it('names a file that does not exist', async () => {
    const file = path.join(tempFolder(onTestFinished), 'gone.jsonl');
    await expect(listInstances(file)).rejects.toMatchObject({
      code: 'INVALID_INPUT',
      message: `${file} cannot be used: there is no such file.`,
    });
  });

  it.each([
    ['a list', JSON.stringify([one, two], null, 2)],
    ['an object by id', JSON.stringify({ one, two })],
    ['lines as Windows saves them', `\ufeff${first}\r\n\r\n${second}\r\n`],
  ])('reads instances from %s, without their answers', async (_form, content) => {
    const file = fileOf(content);
    expect(await listInstances(file)).toEqual(['o__n-1', 'o__n-2']);
    expect(await readInstance(file, 'o__n-2')).toEqual({
      id: 'o__n-2',
      repository: 'o/n',
      commit: one.base_commit,
      statement: 'Broken',
    });
  });

  it.each([
    [`${first}\n{"instance_id":`, 'line 2 is not a JSON object'],
    [`${first}\n${first}`, 'line 2 repeats the id'],
    [JSON.stringify([{ ...one, repo: 'o/..' }]), '"repo" of entry 1 is not'],
    [JSON.stringify({ ...one, base_commit: '--all' }), '"base_commit" of entry 1 is not'],
    ['', 'holds no instance'],
  ])('names what is wrong with %s', async (content, cause) => {
    await expect(listInstances(fileOf(content))).rejects.toThrow(cause);
  });

  it("adds to a model's predictions, and leaves any other file alone", async () => {
    const target = { file: fileOf(''), model: 'small' };
    await Promise.all([writePrediction(target, 'a', fileOf('diff\n')), writePrediction(target, 'b', null)]);
    expect(JSON.parse(fs.readFileSync(target.file, 'utf8'))).toHaveLength(2);
    expect(await listPredictions(target)).toEqual([
      { id: 'a', isEmpty: false },
      { id: 'b', isEmpty: true },
    ]);
    await expect(listPredictions({ ...target, model: 'large' })).rejects.toThrow('predictions of small');
    await expect(listPredictions({ ...target, file: fileOf(first!) })).rejects.toThrow('is no prediction');
    await expect(listPredictions({ ...target, file: fileOf('', 'out.txt') })).rejects.toThrow('goes by the ending');
  });
});

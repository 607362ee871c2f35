import type { Layout } from '@shared/domain/group';
import type { Figures } from '@shared/domain/group-standing';
import { MAX_PARTS } from '@shared/domain/group-rules';
import type { Plan, PlanStep } from '@shared/domain/plan';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { grantOf } from '../../main/gate/grant';
import { type Claimed, needsNoLook } from '../../main/groups/board';
import { ranked } from '../../main/groups/ranking';
import { splitPlan } from '../../main/groups/split';
import { withOrder, withStepIn } from '../../renderer/features/groups/layout';

const step = (kind: PlanStep['kind'], expectedFiles: string[], more: Partial<PlanStep> = {}): PlanStep => ({
  title: 'Work',
  kind,
  expectedFiles,
  expectedCommands: [],
  ...more,
});
const edit = (...files: string[]) => step('edit', files);
const run = (line: string) => step('command', [], { expectedCommands: [line] });

function split(steps: PlanStep[], more: Partial<Plan> = {}, layout?: Layout) {
  const content = { goal: 'Goal', steps, ...more };
  return splitPlan({ version: 1, content, grant: grantOf(content) }, ['npm test'], layout);
}

/** Such as `1,2 3<1:files`. */
const shapeOf = (parts: ReturnType<typeof split>) =>
  parts
    .map(({ steps, after }) => steps.join() + after.map(({ part, reason }) => `<${part}:${reason}`).join(''))
    .join(' ');

test.each<[string, PlanStep[], string]>([
  ['different files run side by side', [edit('a.js'), edit('b.js')], '1 2'],
  ['a shared file implies order', [edit('a.js'), edit('b.js'), edit('./A.js', 'c.js')], '1 2 3<1:files'],
  ['a glob meets a file', [edit('src/a.js'), edit('docs/a.md'), edit('src/')], '1 2 3<1:files'],
  ['globs meet by their stems', [edit('src/**'), edit('src/*.ts'), edit('lib/*.ts')], '1 2<1:files 3'],
  ['more of the same file stays in its part', [edit('a.js'), edit('a.js'), edit('b.js')], '1,2 3'],
  [
    'steps that write nothing join a part',
    [step('analyze', ['b.js']), edit('a.js'), edit('b.js'), run('npm test')],
    '1,2 3,4',
  ],
  [
    'a name implies order',
    [edit('src/a.js'), step('edit', ['b.js'], { description: 'Call it (see a.js).' })],
    '1 2<1:mention',
  ],
  ['part of a name does not', [edit('a.js'), step('edit', ['b.js'], { title: 'Read data.js' })], '1 2'],
  [
    'tests stay with their code',
    [edit('a.js'), step('test', ['a.test.js']), edit('b.js'), step('test', ['b.test.js'])],
    '1,2 3,4',
  ],
  ['tests of several parts wait for them', [edit('a.js'), edit('b.js'), step('test', ['t.js'])], '1 2 3<1:test<2:test'],
  [
    'a command sees all before it',
    [edit('a.js'), edit('b.js'), run('npm run gen'), edit('c.js')],
    '1 2 3,4<1:command<2:command',
  ],
  ['all after a command see it', [run('npm run gen'), edit('a.js'), edit('b.js')], '1,2 3<1:command'],
])('%s', (_name, steps, shape) => expect(shapeOf(split(steps))).toBe(shape));

test("the plan's own lists and high-risk actions go to one part each", () => {
  const parts = split([edit('src/**'), step('edit', ['b.js'], { title: 'Drop old.js' }), edit('c.js')], {
    filesToCreate: ['src/new.js', 'stray.js'],
    filesToDelete: ['old.js'],
  });
  expect(parts.map(({ grant }) => grant.files)).toEqual([['src/**', 'src/new.js'], ['b.js'], ['c.js', 'stray.js']]);
  expect(parts.map(({ grant }) => grant.highRisk)).toEqual([[], [{ action: 'delete', subject: 'old.js' }], []]);
  expect(parts.map(({ content }) => content.filesToDelete)).toEqual([[], ['old.js'], []]);
});

test('the user can regroup and add to the order, but not break it', () => {
  const steps = [edit('a.js'), edit('b.js'), edit('a.js', 'c.js')];
  const regrouped = (layout: Layout) => shapeOf(split(steps, {}, layout));
  expect(regrouped([{ steps: [3, 1] }, { steps: [2], after: [1] }])).toBe('1,3 2<1:chosen');
  expect(() => regrouped([{ steps: [2, 3] }, { steps: [1] }])).toThrow('Step 3 needs step 1 because of a.js');
  expect(() => regrouped([{ steps: [1] }, { steps: [2] }])).toThrow('Step 3 is in no part');
  expect(() => regrouped([{ steps: [1, 2] }, { steps: [2, 3] }])).toThrow('Step 2 is named twice');
  expect(() => regrouped([{ steps: [1, 2, 3, 4] }])).toThrow('no step 4');
  expect(() => regrouped([{ steps: [1], after: [2] }, { steps: [2, 3] }])).toThrow('cannot wait for part 2');
});

test('the shares add up to the approved grant and never exceed it, and parts that share a file are ordered', () => {
  const file = fc.constantFrom(
    ...'abcdefghijklmnopqrstuvwx'.split('').map((name) => `${name}.js`),
    '.env',
    '../x',
    'lib/**',
  );
  const steps = fc.array(
    fc.record({
      title: fc.constant('Work'),
      kind: fc.constantFrom<PlanStep['kind']>('edit', 'edit', 'test', 'command', 'analyze'),
      expectedFiles: fc.array(file, { maxLength: 2 }),
      expectedCommands: fc.array(fc.constantFrom('npm test', 'node  gen.js', 'rm -rf dist', 'sudo id'), {
        maxLength: 1,
      }),
    }),
    { minLength: 1, maxLength: 40, size: 'max' },
  );
  const holds = fc.property(steps, fc.array(file, { maxLength: 3 }), (steps, filesToDelete) => {
    const content = { goal: 'Goal', steps, filesToDelete };
    const grant = grantOf(content, { forbiddenFiles: ['a.js'] });
    const parts = splitPlan({ version: 1, content, grant }, ['npm test']);
    expect(parts.length).toBeLessThanOrEqual(MAX_PARTS);
    expect(parts.flatMap((part) => part.steps)).toEqual(steps.map((_, index) => index + 1));
    for (const list of ['files', 'commands', 'highRisk', 'forbiddenFiles'] as const)
      expect(new Set(parts.flatMap((part): unknown[] => part.grant[list]))).toEqual(new Set<unknown>(grant[list]));
    for (const later of parts) {
      const sharing = parts
        .slice(0, later.number - 1)
        .filter((part) => part.grant.files.some((name) => later.grant.files.includes(name)));
      expect(later.after.map(({ part }) => part)).toEqual(expect.arrayContaining(sharing.map(({ number }) => number)));
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 40 });
});

test('moving a step in the window drops an empty part, and renumbers the order', () => {
  const layout = withOrder([{ steps: [1] }, { steps: [2] }, { steps: [3], after: [1] }], 3, 2, true);
  expect(withStepIn(layout, 1, 2)).toEqual([
    { steps: [1, 2], after: [] },
    { steps: [3], after: [1] },
  ]);
  expect(withStepIn([{ steps: [1, 2] }], 2, 2).map(({ steps }) => steps)).toEqual([[1], [2]]);
});

test('attempts are ranked by checks, weakened tests, findings, size and cost, in that order', () => {
  const clean = { critical: 0, high: 0, medium: 0, low: 0 };
  const best: Figures = {
    ...{ verdict: 'passed', checks: { passed: 2, failed: 0, total: 2 }, weakenedTests: 0, findings: clean },
    ...{ files: 1, additions: 10, deletions: 0, tokens: 100, costUsd: 1, runningMs: 1 },
  };
  const inOrder: Partial<Figures>[] = [
    {},
    { tokens: 200 },
    { costUsd: 2, tokens: 1 },
    { additions: 20, costUsd: 0 },
    { findings: { ...clean, low: 9 }, additions: 1 },
    { findings: { ...clean, high: 1 } },
    { findings: null },
    { weakenedTests: 1 },
    { checks: { passed: 1, failed: 1, total: 2 }, additions: 1 },
  ];
  const attempts = inOrder.map((figures, place) => ({ place, figures: { ...best, ...figures } }));
  expect(ranked(attempts.toReversed())).toEqual(attempts);
});

test('a part is applied unasked only where a single task would be', () => {
  const changes = ['README.md', 'price.js'].map((path) => ({ path, operation: 'modify', hunks: [] }));
  const part = (mode: string, files: string[] = []) =>
    ({ record: { row: { mode, excluded: { files, hunks: [] } }, patch: { changes } } }) as unknown as Claimed;
  expect([part('execute'), part('docs'), part('execute', ['price.js'])].map(needsNoLook)).toEqual([true, true, false]);
});

import { showInvisible, STEPS_LEFT_OUT } from '@shared/domain/approvals';
import type { Plan } from '@shared/domain/plan';
import { expect, it } from 'vitest';
import { grantOf } from '../../main/gate/grant';
import { editedContent } from '../../main/tasks/plan-editing';

const plan: Plan = {
  goal: 'Tidy up',
  filesToChange: ['./src/a.js', 'docs/guide.md', 'unaccounted.js'],
  filesToCreate: ['src/new.js', 'docs/new.md'],
  filesToDelete: ['src/old.js', 'src/unused.js'],
  verification: ['npm test passes', 'npm run docs builds'],
  steps: [
    { title: 'Code', kind: 'edit', expectedFiles: ['src/'], expectedCommands: ['npm test'] },
    { title: 'Docs', kind: 'edit', expectedFiles: ['docs/*', 'src/old.js'], expectedCommands: ['npm run docs'] },
    { title: 'Look', kind: 'review', expectedFiles: ['docs/guide.md'], expectedCommands: [] },
  ],
};
const keeping = (...numbers: number[]) => editedContent(plan, { steps: numbers.map((number) => ({ number })) });

it("drops a step's files and commands from every list, and keeps what the other steps account for", () => {
  const narrowed = keeping(3, 1);
  expect(grantOf(narrowed)).toMatchObject({
    files: ['src/**', 'src/a.js', 'src/new.js'],
    commands: ['npm test'],
    highRisk: [{ action: 'delete', subject: 'src/unused.js' }],
  });
  expect(narrowed).toMatchObject({ verification: ['npm test passes'], nonGoals: [STEPS_LEFT_OUT] });
});

it('loses nothing by reordering', () => {
  expect(keeping(2, 3, 1)).toEqual({ ...plan, steps: [plan.steps[1], plan.steps[2], plan.steps[0]] });
});

it.each([
  [[], 'at least one step'],
  [[0], 'no step 0'],
  [[1, 4], 'no step 4'],
  [[2, 2], 'named twice'],
])('refuses the steps %j', (numbers, message) => {
  expect(() => keeping(...numbers)).toThrow(message);
});

it('shows the characters that would hide or reorder part of a command', () => {
  expect(showInvisible('rm \u202ea\u200b\u00a0b\u{e0041}\n\t中文')).toBe(
    'rm \\u202ea\\u200b\\u00a0b\\u{e0041}\\n\\u0009中文',
  );
  expect(showInvisible('a\n\tb\r', { keepLayout: true })).toBe('a\n\tb\\u000d');
});

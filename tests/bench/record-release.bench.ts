// Not a measurement: it writes the data that `upgrade.test.ts` opens. Run it at a release that changed what is stored.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { calls, edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';
import { pack, releasesFolder, savedModelOnly } from '../support/released-data';
import { createWorkbench } from '../support/workbench';

const name = process.env.RECORD_RELEASE;

test.runIf(name)('records what this build stores', async () => {
  const { json, run, project } = await createWorkbench(onTestFinished, {
    files: { ...greeter, 'notes.md': 'Draft\n', 'todo.md': 'Open\n' },
    script: {
      planner: [
        plans(['notes.md']),
        plans(['greet.js']),
        plans(['todo.md']),
        plans(['todo.md']),
        calls('ask_user', { questions: [{ text: 'Which word?', options: ['Hello', 'Hi'] }] }),
      ],
      coder: [
        edits('notes.md', 'Draft', 'Final'),
        says('Finished the notes.'),
        edits('greet.js', 'Goodbye', 'Hello'),
        says('Said hello.'),
        calls('create_file', { path: 'unplanned.md', content: 'New\n' }),
      ],
    },
  });
  await json(['config', 'set', 'worktreeCapMb', '0']);
  const passing = ['--check', 'node --version'];
  const tasks = {
    applied: await json(['run', 'Finish the notes', '--approve-plan', '--apply', ...passing]),
    patch: await json(['run', 'Say hello', '--approve-plan']),
    tool: await json(['run', 'Add a page', '--approve-plan', ...passing]),
    plan: await json(['run', 'Close the list', ...passing]),
    answers: await json(['run', 'Be polite']),
  };
  for (const [kind, task] of Object.entries(tasks)) expect(task.waitingFor?.kind ?? 'applied').toBe(kind);
  const profile = ['--url', 'http://model.invalid/v1', '--prices', '3/15', '--context-window', '9000', '--no-test'];
  expect(await json(['models', 'add', 'saved-model', '--key-from-env', ...profile])).toMatchObject({ exit: 0 });
  // None of these acts on the waiting tasks, or has an address to call.
  const setUps = [
    ['lessons', 'add', '--when', 'Release notes', '--do', 'Keep them short.'],
    ['hooks', 'add', 'PostEdit', '--path', '*.rs', '--', 'rustfmt', '{path}'],
    ['mcp', 'add', 'notes', '--', 'node', 'server.js'],
    ['mcp', 'disable', 'notes'],
    ['tenants', 'add', 'acme', '--root', project.root],
    ['tokens', 'create', '--tenant', 'acme', '--user', 'builder', '--role', 'viewer'],
    ['notify', 'add', 'inbound', '--name', 'ci', '--secret-env', 'CI_SECRET'],
  ];
  for (const args of setUps) expect(await run(args), args.join(' ')).toMatchObject({ exit: 0 });

  const taskIds = Object.fromEntries(Object.entries(tasks).map(([kind, { id }]) => [kind, id as string]));
  const questions = [
    ['config', 'list'],
    ...['models', 'lessons', 'hooks', 'mcp', 'tokens', 'notify'].map((kind) => [kind, 'list']),
    ['diff', taskIds.patch!],
    ['events', taskIds.applied!],
    ...Object.values(taskIds).map((id) => ['show', id]),
  ];
  const answers = [];
  for (const args of questions) answers.push({ args, stdout: (await run([...args, '--json'], savedModelOnly)).stdout });
  await run(['stop']);
  fs.mkdirSync(releasesFolder, { recursive: true });
  fs.writeFileSync(path.join(releasesFolder, `${name}.json`), pack(project.scratch, { answers, taskIds }));
});

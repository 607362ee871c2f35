import { spawnSync } from 'node:child_process';
import { demoSample } from '@shared/demo/sample';
import type { ToolCall } from '@shared/domain/conversation';
import { Plan } from '@shared/domain/plan';
import { findTool } from '@shared/tools';
import Value from 'typebox/value';
import { expect, onTestFinished, test } from 'vitest';
import { startAgent } from '../support/agent';
import { createProject } from '../support/project';

const scripted = { provider: 'scripted' } as const;

async function setUp() {
  const project = createProject(onTestFinished, demoSample.files, { git: false });
  const agent = await startAgent();
  agent.runTool = ({ name, arguments: text }: ToolCall) => {
    const args = JSON.parse(text);
    if (!Value.Check(findTool(name)!.parameters, JSON.parse(text))) throw new Error(`Invalid call: ${text}`);
    if (name === 'create_file') project.write(args.path, args.content);
    if (name === 'edit_file') project.write(args.path, project.read(args.path).replace(args.oldText, args.newText));
    return name.startsWith('submit_') ? 'stop' : { text: name === 'read_file' ? project.read(args.path) : 'Done.' };
  };
  const runTests = () =>
    spawnSync(process.execPath, ['--test', '--test-reporter=tap'], { cwd: project.root, encoding: 'utf8' }).stdout;
  const submitted = () => JSON.parse(agent.called.at(-1)!.arguments);
  return { project, agent, runTests, submitted };
}

test('the script fixes the sample in two goes, and reviews the result', async () => {
  const { project, agent, runTests, submitted } = await setUp();
  expect(runTests()).toMatch(/# pass 2\n# fail 2/);

  await agent.turn(scripted);
  const failure = runTests();
  expect(failure).toMatch(/# pass 4\n# fail 1/);
  agent.conversation.push({ kind: 'user', text: failure });
  await agent.turn(scripted);
  expect(runTests()).toMatch(/# pass 5\n# fail 0/);
  expect(agent.replies().at(-2)!.text).toMatch(/One test still fails/);

  agent.conversation.push({ kind: 'user', text: 'Add gift cards too.' });
  await agent.turn(scripted);
  expect(agent.replies().at(-1)).toMatchObject({ text: expect.stringContaining('not a model'), calls: [] });

  agent.conversation.splice(1);
  await agent.turn(scripted, 'reviewer');
  const [finding] = submitted().findings;
  expect(project.read(finding.path).split('\n')[finding.line - 1]).toContain('percentOff(coupon)');
});

test('the script looks before it plans, fills in the whole plan, and owns up when the plan is rejected', async () => {
  const { agent, submitted } = await setUp();
  expect(await agent.turn(scripted, 'planner')).toBe('stopped');
  expect(agent.called.map(({ name }) => name)).toEqual(['search_text', 'read_file', 'read_file', 'submit_plan']);
  expect(Object.keys(submitted())).toEqual(Object.keys(Plan.properties));

  const callId = agent.called.at(-1)!.id;
  agent.conversation.push({ kind: 'tool', callId, name: 'submit_plan', text: 'Rejected.', isError: false });
  await agent.turn(scripted, 'planner');
  expect(agent.replies().at(-1)).toMatchObject({
    text: expect.stringContaining('not a model'),
    calls: [{ name: 'submit_plan' }],
  });
});

test('the script comes to an end when its calls are refused, and claims no fix', async () => {
  const { agent, submitted } = await setUp();
  const { runTool } = agent;
  agent.runTool = () => ({ text: 'Refused.', isError: true });
  for (let turn = 0; turn < 7; turn++) {
    expect(await agent.turn(scripted)).toBe('replied');
    expect(agent.replies().at(-1)!.text).toContain('**script**');
    agent.conversation.push({ kind: 'user', text: 'The checks failed.' });
  }
  expect(agent.replies().at(-1)!.text).toContain('not a model');

  agent.runTool = runTool;
  agent.conversation.splice(1);
  await agent.turn(scripted, 'reviewer');
  expect(submitted().summary).toMatch(/not the demo's finished fix/);
});

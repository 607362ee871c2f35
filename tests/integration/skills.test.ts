import fs from 'node:fs';
import path from 'node:path';
import { readSkills } from '@shared/api/skills-paging';
import { probeSandbox } from '@shared/node/sandbox-probe';
import { expect, onTestFinished, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { calls, edits, type ModelRequest, plans } from '../support/model-server';
import { greeter, textOfAllFiles } from '../support/project';
import { skillText, startSkillSite, tarGz, writeFiles } from '../support/skills';

const script = `const fs = require('fs');
const tries = (act) => { try { act(); return 'yes'; } catch { return 'no'; } };
console.log(fs.readFileSync(__dirname + '/word.txt', 'utf8'), 'writes:' + tries(() => fs.writeFileSync(__filename, '')),
  'login:' + tries(() => fs.readFileSync(process.env.HOME + '/.claude/.credentials.json')));`;

function runsScript({ body }: ModelRequest) {
  const folder = /folder is (.*)\. Name/.exec(body.messages.at(-1)!.content)![1];
  return calls('run_command', { program: 'node', args: [`${folder}/tell.js`] });
}

test("a task loads skills, and runs a user's script only once it is approved", async () => {
  const load = (name: string, path?: string) => calls('load_skill', { name, path });
  const bench = await startBench({
    files: {
      ...greeter,
      '.claude/skills/manners/SKILL.md': skillText('manners', 'How to greet', 'Bow first.'),
      '.claude/skills/broken/SKILL.md': 'No frontmatter',
      '.claude/skills/deploy/SKILL.md': skillText('deploy', 'Ships it\ndisable-model-invocation: true'),
    },
    script: {
      planner: [load('manners'), load('write-tests'), load('teller', '../../.credentials.json'), plans(['greet.js'])],
      coder: [load('teller'), runsScript, edits('greet.js', 'Goodbye', 'Hello')],
    },
  });
  const { client, model, env, json } = bench;
  writeFiles(path.join(env.HOME!, '.claude'), {
    '.credentials.json': 'my-login',
    'skills/teller/SKILL.md': skillText('teller', 'Tells a word\nallowed-tools: Bash run_command'),
    'skills/teller/tell.js': script,
    'skills/teller/word.txt': 'heron',
  });
  await json(['skills', 'disable', 'write-tests', '--project']);
  const { skills, unavailable } = await json(['skills', 'list']);
  expect(skills).toContainEqual(expect.objectContaining({ name: 'teller', description: 'Tells a word' }));
  expect(unavailable).toMatchObject([{ state: 'broken' }, { name: 'write-tests', state: 'off' }]);
  expect((await readSkills(client.peer)).every(({ state }) => state === 'ready')).toBe(true);

  const { id: taskId, waitingFor } = await client.runTask();
  expect(waitingFor).toMatchObject({ kind: 'tool' });
  const opening = JSON.stringify(model.requests[0]!.body.messages);
  expect(opening).toMatch(/manners: How to greet.*teller: Tells a word/);
  expect(opening).not.toMatch(/Bow first|Ships it|write-tests/);
  expect(model.toolResults('planner')).toEqual([
    'Bow first.',
    expect.stringContaining('switched the skill "write-tests" off'),
    expect.stringContaining('has no file'),
  ]);
  await client.call('tasks.approve', { taskId });
  expect(await client.settled(taskId)).toMatchObject({ waitingFor: { kind: 'patch' } });
  const isConfined = (await probeSandbox(env.PATH)).mechanism !== null;
  expect(model.toolResults('coder')[1]).toContain(isConfined ? 'heron writes:no login:no' : 'heron');

  const developer = await connectClient(bench, { FORGEPILOT_ROLE: 'developer' });
  expect((await readSkills(developer.peer)).map(({ source }) => source)).not.toContain('user');
});

test('a skill is installed from an index, updated only by a sound version, and removed', async () => {
  const bench = await startBench();
  const { client, json, home } = bench;
  const site = await startSkillSite(onTestFinished);
  const version = (body: string) => tarGz({ 'SKILL.md': skillText('pdf', 'Fills forms', body), 'notes.md': body });
  const body = async () => (await client.call('skills.read', { name: 'pdf' })).text;
  const copies = () => fs.readdirSync(path.join(home, 'skills/default'));
  site.publish('pdf', version('One'));
  site.publish('other', skillText('other'));

  expect(await json(['skills', 'search', site.origin, 'PDF'])).toMatchObject({
    skills: [{ name: 'pdf', standing: 'new' }],
  });
  const stale = client.call('skills.install', { site: site.origin, name: 'pdf', digest: 'sha256:00' });
  await expect(stale).rejects.toThrow(/changed since/);
  expect(await json(['skills', 'install', site.origin, 'pdf'])).toMatchObject({ source: 'installed', state: 'ready' });
  expect(await client.call('skills.update', { name: 'pdf' })).toEqual({ changed: false });

  site.publish('pdf', tarGz({ 'SKILL.md': 'No frontmatter' }));
  expect(await json(['skills', 'update'])).toMatchObject({ exit: 1, skills: [{ name: 'pdf', changed: false }] });
  site.publish('pdf', version('Two'), { digest: `sha256:${'0'.repeat(64)}` });
  await expect(client.call('skills.update', { name: 'pdf' })).rejects.toThrow(/does not match/);
  expect([await body(), copies().length]).toEqual(['One', 1]);
  site.publish('pdf', version('Two'));
  expect(await client.call('skills.search', { site: site.origin })).toMatchObject({
    skills: [{ standing: 'outdated' }, {}],
  });
  expect(await client.call('skills.update', { name: 'pdf' })).toEqual({ changed: true });
  expect([await body(), copies().length]).toEqual(['Two', 1]);
  expect(textOfAllFiles(path.join(home, 'audit'))).toMatch(/skills\.install[^]*request\.skill/);

  const stranger = await connectClient(bench, { FORGEPILOT_TENANT: 'other' });
  await expect(stranger.call('skills.read', { name: 'pdf' })).rejects.toThrow(/no skill/);
  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' });
  await expect(viewer.call('skills.search', { site: site.origin })).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });

  await client.call('skills.install', { site: site.origin, name: 'other' });
  await client.call('skills.remove', { name: 'pdf' });
  await expect(body()).rejects.toThrow(/no skill/);
  expect(copies()).toHaveLength(1);
  await client.call('data.erase', { confirmation: 'DELETE', discards: 0 });
  expect(fs.readdirSync(path.join(home, 'skills'))).toEqual([]);
});

import { hash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Git } from '@shared/node/git';
import { expect, onTestFinished, test } from 'vitest';
import { needPrograms } from '../support/needs';
import { createProject } from '../support/project';

/** A repository whose remote is a server that only counts. */
async function projectWithRemote() {
  const heard: string[] = [];
  const server = createServer((request, response) => (heard.push(request.url!), response.writeHead(404).end()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const project = createProject(onTestFinished);
  project.git('remote', 'add', 'origin', `http://127.0.0.1:${(server.address() as AddressInfo).port}/shop.git`);
  const env = Object.fromEntries(Object.entries(project.env).filter(([name]) => !/_proxy$/i.test(name)));
  return { project, heard, git: Git.in(project.root, env) };
}

test("ForgePilot's git reaches no remote", async () => {
  const { git, heard } = await projectWithRemote();
  await expect(git.run(['fetch', 'origin'])).rejects.toThrow("transport 'http' not allowed");
  expect(heard).toEqual([]);
});

test('Git LFS uses the objects that it has, and fetches none', async () => {
  needPrograms('git-lfs');
  const { project, git, heard } = await projectWithRemote();
  project.git('lfs', 'install', '--local', '--skip-repo');
  project.write('.gitattributes', '*.bin filter=lfs\n');
  project.write('here.bin', 'here');
  project.write(
    'away.bin',
    `version https://git-lfs.github.com/spec/v1\noid sha256:${hash('sha256', 'away')}\nsize 4\n`,
  );
  project.commit();
  for (const file of ['here.bin', 'away.bin']) fs.rmSync(project.path(file));

  await git.run(['checkout-index', 'here.bin']);
  expect(project.read('here.bin')).toBe('here');
  await expect(git.run(['checkout-index', 'away.bin'])).rejects.toMatchObject({ code: 'GIT_OPERATION_FAILED' });
  expect(heard).toEqual([]);
});

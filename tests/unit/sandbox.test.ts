import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { containerArguments, type ContainerRequest } from '../../workers/exec/sandbox/container';
import { mavenSettingsWithoutSecrets, npmSettingsWithoutSecrets } from '../../workers/exec/sandbox/credentials';
import { tempFolder } from '../support/project';

function argumentsFor(name: 'Docker' | 'Podman', network: Partial<ContainerRequest['network']> = {}) {
  const workspace = tempFolder(onTestFinished);
  const [folder, file] = [path.join(workspace, 'private'), path.join(workspace, 'a,source="b".pem')];
  fs.mkdirSync(folder);
  fs.writeFileSync(file, '');
  const own = { cache: '/cache', temporary: '/temporary', ports: '/ports', settings: '/settings' };
  const request: ContainerRequest = {
    mechanism: { name, engine: '/usr/bin/engine', image: 'node:24' },
    layout: {
      own,
      workspace,
      gitFolder: '/repo/.git',
      writable: [own.cache, workspace],
      hidden: [folder, file, '/repo/.env'],
      frozen: ['/repo/.git', `${workspace}/.git`],
    },
    network: { open: false, offline: false, allowed: [], denied: [], ...network },
    variables: { SHOP_TOKEN: 'made-up-value' },
  };
  const all = containerArguments(
    { program: 'npm', args: ['test', '--privileged'], cwd: workspace },
    request,
    'one',
  ).map((arg) => arg.replaceAll(workspace, '/work'));
  return { all, valuesOf: (option: string) => all.filter((_, index) => all[index - 1] === option) };
}

test('a container gets the worktree, git to read, no secret file, and no secret among its arguments', () => {
  const { all, valuesOf } = argumentsFor('Docker');
  expect(valuesOf('--mount')).toEqual([
    'type=bind,source=/cache,target=/cache',
    'type=bind,source=/work,target=/work',
    'type=bind,source=/repo/.git,target=/repo/.git,readonly',
    'type=bind,source=/work/.git,target=/work/.git,readonly',
    'type=tmpfs,target=/work/private',
    'type=bind,source=/dev/null,"target=/work/a,source=""b"".pem",readonly',
  ]);
  expect(all.slice(-8)).toEqual(['--workdir', '/work', '--entrypoint', '', 'node:24', 'npm', 'test', '--privileged']);
  expect(['--cap-drop', '--pull', '--user'].flatMap(valuesOf)).toEqual([
    'ALL',
    'never',
    expect.stringMatching(/^\d+:\d+$/),
  ]);
  expect(valuesOf('--env')).toEqual(expect.arrayContaining(['SHOP_TOKEN', 'CI=true', 'npm_config_yes=false']));
  expect(all.join()).not.toContain('made-up-value');
});

test('Podman keeps the user, and copies nothing into a covered folder', () => {
  const { valuesOf } = argumentsFor('Podman');
  expect(['--userns', '--user'].flatMap(valuesOf)).toEqual(['keep-id']);
  expect(valuesOf('--mount')).toContain('type=tmpfs,target=/work/private,notmpcopyup');
});

test.each([
  [{}, ['none']],
  [{ allowed: ['packages.test'] }, ['none']],
  [{ open: true, denied: ['packages.test'] }, ['none']],
  [{ open: true }, []],
])('a container whose network is %j gets --network %j', (network, expected) => {
  expect(argumentsFor('Docker', network).valuesOf('--network')).toEqual(expected);
});

test("the copies of npm's and Maven's settings keep the mirrors and lose the logins", () => {
  const npm =
    'ignore-scripts=true\r\n//mirror.test/:_authToken=one\r\n_password=two\r\nproxy=http://ada:three@proxy.test';
  expect(npmSettingsWithoutSecrets(npm)).toBe('ignore-scripts=true');
  const maven =
    '<settings><!-- one --><servers>\n<server><password>two</password></server></servers>' +
    '<url>https://ada:three@mirror.test</url><gpg.passphrase>four</gpg.passphrase></settings>';
  expect(mavenSettingsWithoutSecrets(maven)).toBe('<settings><url>https://mirror.test</url></settings>');
});

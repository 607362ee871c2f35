import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { compareBuilds } from '@shared/node/broker-client';
import { isSupportedNode, snapshotArguments } from '@shared/node/programs.js';
import { expect, onTestFinished, test } from 'vitest';
import lockfile from '../../package-lock.json';
import { isInstalled } from '../../scripts/bootstrap/install.js';
import { makeSnapshot, publishNode } from '../../scripts/bootstrap/node.js';
import { createProject, tempFolder } from '../support/project';

test('the supported versions of Node are those that the libraries ask for', () => {
  const versions = ['v20.20.2', 'v22.12.0', 'v22.13.0', 'v23.9.0', 'v24.10.0', 'v24.11.0\n', 'v26.0.0', ''];
  expect(versions.filter(isSupportedNode)).toEqual(['v22.13.0', 'v24.11.0\n', 'v26.0.0']);
});

test('dependencies are installed again only when the lockfile asks for something else', () => {
  const project = createProject(onTestFinished, {}, { git: false });
  const lock = (packages: object) => project.write('package-lock.json', JSON.stringify({ packages }));
  const installed = { 'node_modules/a': { version: '1.0.0' } };

  lock({ '': {}, ...installed, 'node_modules/other-platform': { version: '1.0.0', optional: true } });
  expect(isInstalled(project.root)).toBe(false);
  project.write('node_modules/.package-lock.json', JSON.stringify({ packages: installed }));
  expect(isInstalled(project.root)).toBe(true);
  lock({ 'node_modules/a': { version: '1.0.1' } });
  expect(isInstalled(project.root)).toBe(false);
  lock({ ...installed, 'node_modules/b': { version: '1.0.0' } });
  expect(isInstalled(project.root)).toBe(false);
});

test.skipIf(process.platform === 'win32')('a fetched Node replaces a broken one, and never one that works', () => {
  const project = createProject(onTestFinished, { 'node/bin/node': 'cut short' }, { git: false });
  const publish = (name: string, version: string) => {
    project.write(`${name}/bin/node`, `#!/bin/sh\necho ${version}\n`);
    chmodSync(project.path(`${name}/bin/node`), 0o755);
    return publishNode(project.path(name), project.path('node'));
  };
  expect([publish('first', 'v24.11.0'), publish('second', 'v24.12.0')]).toEqual([true, false]);
  expect(project.read('node/bin/node')).toContain('v24.11.0');
});

test.skipIf(process.platform === 'win32')('Node has the same library when it starts from its snapshot', () => {
  const node = path.join(tempFolder(onTestFinished), 'node');
  symlinkSync(process.execPath, node);
  const listExports = `for (const name of require('module').builtinModules.filter((name) => !/^(node:|_)/.test(name)))
    for (const [key, value] of Object.entries(require(name)))
      console.log(name, key, typeof value);`;
  const library = () =>
    execFileSync(node, [...snapshotArguments(node), '--no-warnings', '--eval', listExports], { encoding: 'utf8' })
      .split('\n')
      .sort();
  const without = library();
  makeSnapshot(node);
  expect(snapshotArguments(node)).toHaveLength(1);
  expect(library()).toEqual(without);
});

test.skipIf(process.platform === 'win32')('a snapshot that Node cannot start from is not kept', () => {
  const node = '#!/bin/sh\necho cut short > "${1#*=}"\ntest "$2" = --build-snapshot\n';
  const project = createProject(onTestFinished, { node }, { git: false });
  chmodSync(project.path('node'), 0o755);
  makeSnapshot(project.path('node'));
  expect(readdirSync(project.root)).toEqual(['node']);
});

test('a higher version is the newer build, whenever it was built', () => {
  expect(compareBuilds({ version: '0.10.0', builtAt: 1 }, { version: '0.9.0', builtAt: 2 })).toBeGreaterThan(0);
  expect(compareBuilds({ version: '0.9.0', builtAt: 1 }, { version: '0.9.0', builtAt: 2 })).toBeLessThan(0);
});

test('every dependency has a licence that fits MIT', () => {
  const permissive =
    /^(MIT|ISC|Apache(-2.0)?|0BSD|BSD-[23]-Clause|BlueOak-1.0.0|Unlicense|OFL-1.1|Zlib|WTFPL|(PSF|Python)-2.0)$/;
  const fits = (licence = '') =>
    licence
      .replace(/[()]/g, '')
      .split(' OR ')
      .some((choice) => choice.split(' AND ').every((part) => permissive.test(part)));
  // These only build or test. Two are under MPL-2.0, one under CC-BY-4.0, and the servers name a file as their licence.
  const neverShipped = /node_modules\/(lightningcss|@?axe-core|caniuse-lite|@modelcontextprotocol\/server-)/;
  const packages = Object.entries<{ license?: string }>(lockfile.packages);
  expect(packages.filter(([place, { license }]) => !fits(license) && !neverShipped.test(place))).toEqual([]);
});

// Not a measurement: packs the Linux app around a stand-in for Electron's binary, and uses it under plain Node.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import path from 'node:path';
import { distPath, installRoot } from '@shared/node/installation';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { packageScript } from '../../scripts/bootstrap/run.js';
import { connectClient } from '../support/client';
import { edits, plans, says } from '../support/model-server';
import { greeter, tempFolder } from '../support/project';
import { createWorkbench, type Workbench } from '../support/workbench';

/** In Electron's binary, the fuses follow this marker, a version and their count. */
const FUSE_MARKER = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x08';

// Outside the checkout, so that its node_modules cannot supply what the package lacks.
const scratch = tempFolder(afterAll);
const app = path.join(scratch, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`);
const resource = (...parts: string[]) => path.join(app, 'resources', ...parts);
const filesIn = (folder: string) =>
  fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => path.join(folder, file));

function runTool(name: string, command: string, ...args: string[]) {
  const env = { ...process.env, USE_HARD_LINKS: 'false', NO_UPDATE_NOTIFIER: '1' };
  execFileSync(process.execPath, [packageScript(name, command), ...args], { cwd: installRoot, env, stdio: 'inherit' });
}

beforeAll(() => {
  const stub = path.join(scratch, 'electron');
  fs.mkdirSync(path.join(stub, 'resources'), { recursive: true });
  fs.writeFileSync(path.join(stub, 'electron'), `${FUSE_MARKER}10110001`, { mode: 0o755 });
  const places = [`-c.electronDist=${stub}`, `-c.directories.output=${scratch}`];
  runTool('electron-builder', 'electron-builder', '--linux', '--dir', ...places);
  console.log(execFileSync('du', ['-sh', ...fs.readdirSync(resource())], { cwd: resource(), encoding: 'utf8' }));

  // The archive becomes the folder that Electron shows in its place.
  runTool('@electron/asar', 'asar', 'extract', resource('app.asar'), resource('extracted'));
  fs.rmSync(resource('app.asar'));
  fs.renameSync(resource('extracted'), resource('app.asar'));
  fs.cpSync(path.join(import.meta.dirname, 'electron-stand-in'), resource('node_modules/electron'), {
    recursive: true,
  });
  fs.writeFileSync(resource('node_modules/electron/package.json'), '{ "type": "module", "exports": "./index.js" }');
});

async function startPackedApp({ env }: Workbench) {
  const { main } = JSON.parse(fs.readFileSync(resource('app.asar/package.json'), 'utf8'));
  const host = spawn(process.execPath, [resource('app.asar', main)], {
    env: { ...env, TERM: 'xterm' },
    cwd: '/',
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const exited = once(host, 'exit');
  const [page] = await Promise.race([once(host, 'message'), exited]);
  expect(page).toMatchObject({ statuses: [200], policy: expect.stringContaining("default-src 'none'") });
  expect(fs.existsSync(page.preload)).toBe(true);
  return { exited, quit: () => host.kill() };
}

test('the fuses are set', () => {
  const binary = fs.readFileSync(path.join(app, 'forgepilot-desktop'), 'latin1');
  // RunAsNode, cookies, NODE_OPTIONS, --inspect, archive integrity, archive only, V8 snapshot, file: privileges.
  expect(binary).toBe(`${FUSE_MARKER}00101100`);
});

test('every file of the build is packed, and all that a bundle imports resolves from where it runs', () => {
  const places = { 'app.asar': ['desktop', 'preload', 'renderer'], 'app.asar.unpacked': ['agent', 'exec', 'indexer'] };
  for (const [place, bundles] of Object.entries(places)) {
    for (const built of bundles.flatMap((bundle) => filesIn(distPath(bundle)))) {
      if (built.endsWith('licenses.json')) continue;
      const file = resource(place, path.relative(installRoot, built));
      expect(fs.existsSync(file), file).toBe(true);
      if (!file.endsWith('.js') || file.includes('/renderer/')) continue;
      const imports = fs.readFileSync(file, 'utf8').matchAll(/(?:^import .*|await import\()"([\w@./:-]+)"[;)]/gm);
      for (const [, name = ''] of imports) {
        if (!isBuiltin(name) && name !== 'electron') expect(createRequire(file).resolve(name)).toContain(resource());
      }
    }
  }
});

test('the native modules load, and those of other systems are left out', () => {
  const require = createRequire(resource('app.asar.unpacked/dist/exec/index.js'));
  const names = ['better-sqlite3', 'node-pty', '@parcel/watcher', '@napi-rs/keyring'];
  const load = 'for (const file of process.argv.slice(1)) require(file)';
  execFileSync(process.execPath, ['-e', load, ...names.map((name) => require.resolve(name))]);
  expect(require.resolve('node-pty')).not.toContain('app.asar');
  const binaries = filesIn(resource()).filter((file) => /\.(node|exe|dll)$/.test(file));
  expect(binaries.filter((file) => /darwin|win32|musl|\.(exe|dll)$/.test(file))).toEqual([]);
});

test('the notices name bundled, loaded and copied packages', () => {
  const notices = fs.readFileSync(resource('THIRD-PARTY-NOTICES.md'), 'utf8');
  const bundled = [
    '@vue/runtime-core',
    'monaco-editor',
    '@fontsource-variable/inter',
    'typeorm',
    'openai',
    'simple-git',
  ];
  for (const name of [...bundled, 'node-pty', 'fastify', '@tree-sitter-grammars/tree-sitter-kotlin']) {
    expect(notices.includes(`\n## ${name} `), name).toBe(true);
  }
  expect(fs.existsSync(resource('LICENSE'))).toBe(true);
});

const sources = {
  'a.ts': 'export function packedTs() {}',
  'a.tsx': 'export function packedTsx() {}',
  'a.js': 'export function packedJs() {}',
  'a.rs': 'fn packedRust() {}',
  'a.go': 'package a\nfunc packedGo() {}',
  'a.py': 'def packedPython(): pass',
  'a.java': 'class packedJava {}',
  'a.kt': 'fun packedKotlin() {}',
  'a.cs': 'class packedSharp {}',
  'a.cpp': 'int packedCpp() { return 0; }',
};

test('the packed app takes over, indexes, searches, runs a sandboxed task and a terminal, quits and backs up', async () => {
  const bench = await createWorkbench(onTestFinished, {
    files: { ...greeter, ...sources },
    script: { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello'), says('Done.')] },
  });
  const { json, run, project } = bench;
  const first = await startPackedApp(bench);
  expect((await json(['status'])).broker).toMatchObject({ host: 'desktop' });
  const { call, runTask } = await connectClient(bench);
  const { id: projectId } = await call('projects.open', { path: project.root });

  expect(await json(['index'])).toMatchObject({ exit: 0 });
  const { symbols } = await json(['symbols', 'packed']);
  expect(symbols.map(({ path }: { path: string }) => path).sort()).toEqual(Object.keys(sources).sort());
  // A pattern without a literal goes to ripgrep.
  expect((await json(['search', '--regex', '^\\w{2} '])).matches).toMatchObject([{ path: 'a.rs' }]);
  await json(['semantic', 'add', 'embedder']);
  expect(await run(['semantic', 'on', 'embedder', '--yes'])).toMatchObject({ exit: 0 });
  expect(await run(['semantic', 'update'])).toMatchObject({ exit: 0 });
  expect((await run(['semantic', 'search', 'greet'])).stdout).toContain('greet.js');

  expect(await call('sandbox.status', { projectId })).toMatchObject({ mechanism: 'bubblewrap' });
  const task = await runTask();
  expect(await json(['apply', task.id])).toMatchObject({ exit: 0 });
  const commands = await call('terminals.agentCommands', { projectId, taskId: task.id });
  expect(commands[0]).toMatchObject({ progress: 'passed' });
  expect(fs.readFileSync(path.join(project.root, 'greet.js'), 'utf8')).toContain('Hello');

  const { id: terminalId } = await call('terminals.open', { projectId, columns: 80, rows: 24 });
  await call('terminals.write', { terminalId, keystrokes: 'echo $((6 * 7))!\r' });
  const shown = async () => (await call('terminals.tail', { terminalId })).text;
  await expect.poll(shown, { timeout: 60_000 }).toContain('42!');

  first.quit();
  expect(await first.exited).toEqual([0, null]);
  expect(fs.readdirSync(path.join(bench.home, 'processes'))).toEqual([]);

  // A broker that finds a database copies it in a thread, and waits for that before it stops.
  fs.rmSync(path.join(bench.home, 'backups'), { recursive: true, force: true });
  const second = await startPackedApp(bench);
  await run(['stop']);
  await second.exited;
  expect(fs.readdirSync(path.join(bench.home, 'backups'))).toEqual([expect.stringMatching(/\d.*\.db$/)]);
});

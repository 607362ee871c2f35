import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import path from 'node:path';
import { END_REQUEST } from '@shared/node/worker-runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { appFile, isAppBlob, isAppUrl, isPermitted, isWebLink } from '../../main/hosts/desktop/addresses';
import { asWorker, portChannel } from '../../main/hosts/desktop/channels';
import { folderArgument, userEnvironment, withoutAppImage } from '../../main/hosts/desktop/launch';
import { textMenuTemplate } from '../../main/hosts/desktop/menu';
import { wordsFor } from '../../main/hosts/desktop/words';

vi.mock('shell-env', () => ({ shellEnv: async () => ({ JAVA_HOME: '/jdk', NPM_TOKEN: 'secret' }) }));

const root = path.resolve('/app/renderer');

test.each([
  ['forgepilot://app/#/tasks/1', path.join(root, 'index.html')],
  ['forgepilot://app/assets/editor.worker-a_1.js?v=1', path.join(root, 'assets/editor.worker-a_1.js')],
  ['forgepilot://app/../../build.json', path.join(root, 'build.json')],
  ['forgepilot://app/..%2fbuild.json', null],
  ['forgepilot://app/..\\build.json', null],
  ['forgepilot://other/index.html', null],
  ['file:///app/renderer/index.html', null],
])('%s is served from %s', (url, file) => {
  expect(appFile(url, root)).toBe(file);
});

test('only the app is the app, and only web links leave it', () => {
  const urls = ['forgepilot://app/#/', 'forgepilot://app.test/', 'https://app/', 'file:///a', 'smb://a/b', 'nonsense'];
  expect(urls.filter(isAppUrl)).toEqual(['forgepilot://app/#/']);
  expect(urls.filter(isWebLink)).toEqual(['https://app/']);
});

test("a second instance's folder is found among Chromium's own switches", () => {
  const argv = ['electron', '--open-folder=my app', '--original-process-start-time=1', '/opt/forgepilot'];
  expect(folderArgument(argv, '/home/ada')).toBe(path.resolve('/home/ada/my app'));
  expect(folderArgument(['electron', '/opt/forgepilot'], '/home/ada')).toBeNull();
});

test("an AppImage's folders do not reach a project's commands", () => {
  const APPDIR = '/tmp/.mount_a';
  const env = { APPDIR, PATH: `${APPDIR}:${APPDIR}/usr/sbin:${APPDIR}b:/bin`, LD_LIBRARY_PATH: `${APPDIR}/usr/lib` };
  expect(withoutAppImage({ ...env, APPIMAGE: '/a.AppImage' })).toStrictEqual({ PATH: `${APPDIR}b:/bin` });
  expect(withoutAppImage(env)).toEqual(env);
});

test('started from the Dock, the app takes toolchains from the login shell and has a UTF-8 locale', async () => {
  expect(await userEnvironment({}, 'darwin')).toEqual({ JAVA_HOME: '/jdk', LANG: 'en_US.UTF-8' });
  expect(await userEnvironment({ LANG: 'zh_CN.UTF-8' }, 'darwin')).toMatchObject({ LANG: 'zh_CN.UTF-8' });
  expect(await userEnvironment({}, 'linux')).toEqual({ JAVA_HOME: '/jdk' });
});

test('a right click offers what can be done with the text under it', () => {
  const offered = (isEditable: boolean, editFlags: object) =>
    textMenuTemplate(wordsFor('en'), { isEditable, editFlags }).flatMap(({ enabled, label }) => (enabled ? label : []));
  expect(offered(false, { canSelectAll: true })).toEqual([]);
  expect(offered(false, { canCopy: true, canPaste: true })).toEqual(['Copy']);
  expect(offered(true, { canPaste: true, canSelectAll: true })).toEqual(['Paste', 'Select All']);
});

test('the page gets what JSON would give it', () => {
  const postMessage = vi.fn();
  portChannel({ postMessage }).send({ at: new Date(0), missing: undefined, method() {} });
  expect(postMessage.mock.calls).toStrictEqual([[{ at: '1970-01-01T00:00:00.000Z' }]]);
});

test('a port is started, unwraps its events, and is silent once closed', () => {
  const port = Object.assign(new EventEmitter(), { start: vi.fn(), close: vi.fn(), postMessage: vi.fn() });
  const [onMessage, onClose] = [vi.fn(), vi.fn()];
  const channel = portChannel(port);
  channel.listen(onMessage, onClose);
  expect(port.start).toHaveBeenCalled();

  port.emit('message', { data: 'hello', ports: [] });
  port.emit('close');
  channel.close();
  channel.send('late');
  expect([onMessage.mock.calls, onClose.mock.calls, port.postMessage.mock.calls]).toEqual([[['hello']], [[]], []]);
});

test('a utility process is asked to end, and can be killed if it does not', async () => {
  const stubborn = "setInterval(() => {}, 1000); console.log('ready')";
  const child = Object.assign(spawn(process.execPath, ['-e', stubborn]), { postMessage: vi.fn() });
  onTestFinished(() => void child.kill('SIGKILL'));
  const worker = await asWorker(child);
  await once(child.stdout, 'data');
  worker.kill('SIGTERM');
  expect(child.postMessage.mock.calls).toEqual([[END_REQUEST]]);
  worker.kill('SIGKILL');
  await worker.exited;
  expect(child.signalCode ?? child.exitCode).toBe(process.platform === 'win32' ? 1 : 'SIGKILL');
});

test('a utility process that exits before it has spawned is a failed start', async () => {
  const child = new EventEmitter();
  const starting = asWorker(child);
  child.emit('exit', 1);
  await expect(starting).rejects.toMatchObject({ code: 'PROCESS_START_FAILED' });
});

test("lets the desktop window download only what the app's own page has made", () => {
  const urls = ['blob:forgepilot://app/1f', 'blob:https://example.com/1f', 'forgepilot://app/a.js', 'blob:null/1f'];
  expect(urls.map(isAppBlob)).toEqual([true, false, false, false]);
});

test("on the desktop only the app's page may notify, and it gets no device", () => {
  expect(isPermitted('notifications', 'forgepilot://app')).toBe(true);
  expect(isPermitted('notifications', 'https://app/')).toBe(false);
  expect(['media', 'clipboard-read'].filter((name) => isPermitted(name, 'forgepilot://app/#/'))).toEqual([]);
});

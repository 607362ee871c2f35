import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { appFile, isAppUrl, isWebLink } from '../../main/hosts/desktop/addresses';
import { asWorker, portChannel } from '../../main/hosts/desktop/channels';
import { folderArgument, withoutAppImage } from '../../main/hosts/desktop/launch';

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

test('a utility process that ignores SIGTERM can still be killed', async () => {
  const stubborn = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000); console.log('ready')";
  const child = spawn(process.execPath, ['-e', stubborn]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const worker = await asWorker(child);
  await once(child.stdout, 'data');
  worker.kill('SIGTERM');
  worker.kill('SIGKILL');
  await worker.exited;
  expect(child.signalCode).toBe('SIGKILL');
});

test('a utility process that exits before it has spawned is a failed start', async () => {
  const child = new EventEmitter();
  const starting = asWorker(child);
  child.emit('exit', 1);
  await expect(starting).rejects.toMatchObject({ code: 'PROCESS_START_FAILED' });
});

// What only Windows does, as far as it can be played on any system.
import { EventEmitter } from 'node:events';
import path from 'node:path';
import { commandEnvironment, userPath } from '@shared/node/command-environment';
import { expect, onTestFinished, test, vi } from 'vitest';
import { whileBusy } from '../../workers/exec/files/busy';
import { Shell } from '../../workers/exec/terminals/shell';
import { tempFolder } from '../support/project';

vi.mock('node-pty', () => ({
  spawn() {
    const pty = Object.assign(new EventEmitter(), {
      pid: 0,
      setEncoding() {},
      onData: (listener: () => void) => pty.on('data', listener),
      onExit() {},
    });
    setImmediate(() => Object.assign(pty, { pid: 4242 }).emit('data', ''));
    return pty;
  },
}));

test('a shell has started only once it has an id', async () => {
  const folder = tempFolder(onTestFinished);
  const shell = await Shell.start({ folder, cwd: folder, shell: process.execPath, env: {}, columns: 80, rows: 24 });
  onTestFinished(() => shell.output.close());
  expect(shell.pid).toBe(4242);
});

test('a folder with an @ in its name is not taken for a password', () => {
  const folders = { USERPROFILE: 'C:\\Users\\ada@work', JAVA_HOME: 'd:\\jdk@21' };
  const secrets = { HTTP_PROXY: 'a:secret@proxy:8080', HTTPS_PROXY: 'http://corp\\ada:secret@proxy' };
  expect(commandEnvironment({ ...folders, ...secrets })).toEqual(folders);
});

test('a quoted entry of the PATH stays, and a relative one goes', () => {
  const given = '"C:\\Program Files\\Git\\cmd";.;C:tools;;C:\\Windows';
  expect(userPath(given, path.win32)).toBe('C:\\Program Files\\Git\\cmd;C:\\Windows');
});

test.each([
  ['win32', 'EPERM', true],
  ['win32', 'EBUSY', true],
  ['win32', 'ENOENT', false],
  ['linux', 'EPERM', false],
])('on %s a rename that failed with %s is tried again: %s', async (platform, code, isTriedAgain) => {
  const error = Object.assign(new Error(code), { code });
  const rename = vi.fn().mockRejectedValueOnce(error).mockRejectedValueOnce(error).mockResolvedValue(undefined);
  expect(await whileBusy(rename, platform).catch((thrown) => thrown)).toBe(isTriedAgain ? undefined : error);
  expect(rename).toHaveBeenCalledTimes(isTriedAgain ? 3 : 1);
});

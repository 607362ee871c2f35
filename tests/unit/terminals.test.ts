import fs from 'node:fs';
import path from 'node:path';
import { TerminalInput } from '@shared/api/terminal-streams';
import { CHUNK_BYTES, MAX_ENDED_TERMINALS, MAX_INPUT_LENGTH } from '@shared/domain/terminal-limits';
import { plainText, plainTextOf } from '@shared/domain/terminal-text';
import { callerFromEnvironment } from '@shared/node/caller';
import { installRoot } from '@shared/node/installation';
import { listSegments } from '@shared/node/terminal-files';
import { describe, expect, it, onTestFinished } from 'vitest';
import { terminalEnvironment } from '../../main/terminals/environment';
import {
  findExpired,
  loadRecords,
  saveRecord,
  terminalFolder,
  type TerminalRecord,
} from '../../main/terminals/records';
import { ShellFeed } from '../../renderer/features/terminal/feeds';
import { isAnswer, keyMeaning } from '../../renderer/features/terminal/keys';
import { findShell } from '../../workers/exec/terminals/find-shell';
import { TerminalOutput } from '../../workers/exec/terminals/output';
import { Shell } from '../../workers/exec/terminals/shell';
import { tempFolder } from '../support/project';

const textOf = ({ base64 }: { base64: string }) => Buffer.from(base64, 'base64').toString('latin1');

async function readAll(output: TerminalOutput) {
  const { offset: start, size } = await output.read({ offset: 0 });
  let text = '';
  while (start + text.length < size) text += textOf(await output.read({ offset: start + text.length }));
  return { start, text };
}

describe('output', () => {
  it('keeps the newest bytes in owner-only files, and deletes what is past the limit', async () => {
    const folder = tempFolder(onTestFinished);
    const output = new TerminalOutput(folder, 1_000_000);
    const lines = Array.from({ length: 3000 }, (_, number) => `${number}\n`.padStart(1000));
    for (const line of lines) output.add(Buffer.from(line));
    output.close();

    const { start, text } = await readAll(output);
    expect(text.length).toBeGreaterThanOrEqual(1_000_000);
    expect(text.length).toBeLessThan(1_200_000);
    expect(text === lines.join('').slice(start)).toBe(true);
    expect((await listSegments(folder))[0]!.start).toBe(start);
    expect(textOf(await output.read({ offset: start })).length).toBe(CHUNK_BYTES);
    for (const name of fs.readdirSync(folder)) expect(fs.statSync(path.join(folder, name)).mode & 0o777).toBe(0o600);
  });

  it('goes on from memory while nothing can be written, and then on disk again', async () => {
    const folder = path.join(tempFolder(onTestFinished), 'missing');
    const output = new TerminalOutput(folder);
    const waiting = output.read({ offset: 0, followBytes: 100 });
    output.add(Buffer.from('echo'));
    expect(textOf(await waiting)).toBe('echo');
    fs.mkdirSync(folder);
    output.add(Buffer.from('!'));
    output.close();
    expect(await listSegments(folder)).toMatchObject([{ start: 4, end: 5 }]);
  });

  it('tells a screen that skips ahead which modes still hold', async () => {
    const output = new TerminalOutput(tempFolder(onTestFinished));
    for (const text of ['\x1b[?2004h\x1b[?10', '49;1h\x1b[?25l', 'x'.repeat(100), '\x1b[?25h'])
      output.add(Buffer.from(text));
    output.close();
    const chunk = await output.read({ offset: 0, followBytes: 10 });
    expect([textOf(chunk), chunk.modes]).toEqual(['xxxx\x1b[?25h', '\x1b[?2004h\x1b[?1049h\x1b[?1h']);
  });

  it('has every byte of a shell that exits straight after printing much', async () => {
    const folder = tempFolder(onTestFinished);
    const content = Buffer.alloc(300_000, Buffer.from([0x61, 0xff, 0xe4]));
    fs.writeFileSync(path.join(folder, 'data'), content);
    const env = { PATH: process.env.PATH! };
    const shell = await Shell.start({ id: '', folder, shell: 'cat data', cwd: folder, env, columns: 80, rows: 24 });
    expect(await shell.ended).toBe(0);
    expect((await readAll(shell.output)).text.length).toBe(content.length);
    expect(fs.readFileSync(path.join(folder, 'output-0.log')).equals(content)).toBe(true);
  });
});

describe('plain text', () => {
  it.each([
    ['\x1b[?2004h\x1b]0;me@host\x07\x1b[1;32m$\x1b(B\x1b[m ls\r\n\x1b[?2004l\ra.txt\r\n', '$ ls\na.txt\n'],
    ['10%\r55%\r100%\r\ndone', '100%\ndone'],
    ['gti\b \b\b \bit 状态\x07', 'git 状态'],
    ['\x1b[>4;2m\x1b[2 q\x1bP+q544e\x1b\\\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\', 'link'],
  ])('of %j', (output, expected) => expect(plainText(output)).toBe(expected));

  it('does not depend on where the chunks are cut', async () => {
    async function* byteByByte() {
      for (const byte of Buffer.from('\x1b[31m错误\x1b[0m\r\n1\r2\r\nend')) yield Uint8Array.of(byte);
    }
    let text = '';
    for await (const piece of plainTextOf(byteByByte())) text += piece;
    expect(text).toBe('错误\n2\nend');
  });
});

describe('the shell', () => {
  it('gets the environment of the user, and nothing of npm, the private Node or the model', () => {
    const privateBin = path.join(installRoot, '.runtime/node/bin');
    const env = terminalEnvironment(
      callerFromEnvironment({
        PATH: [privateBin, '/app/node_modules/.bin', '/npm/node-gyp-bin', '/usr/bin'].join(path.delimiter),
        ...{ npm_execpath: '/npm/cli.js', npm_config_prefix: '/usr', INIT_CWD: '/', NODE: '/usr/bin/node' },
        ...{ NODE_COMPILE_CACHE: path.join(installRoot, '.runtime/compile-cache'), ELECTRON_RUN_AS_NODE: '1' },
        ...{ TMUX: '/tmp/tmux', COLUMNS: '3', FORGEPILOT_API_KEY: 'secret', FORGEPILOT_USER: 'ada' },
        ...{ HOME: '/home/ada', SSH_AUTH_SOCK: '/tmp/agent', NPM_CONFIG_REGISTRY: 'mine' },
      }),
      '/data',
    );
    expect(env).toEqual({
      ...{ PATH: '/usr/bin', HOME: '/home/ada', SSH_AUTH_SOCK: '/tmp/agent', NPM_CONFIG_REGISTRY: 'mine' },
      ...{ COLORTERM: 'truecolor', TERM_PROGRAM: 'ForgePilot', FORGEPILOT_HOME: '/data' },
      ...{ FORGEPILOT_TENANT: 'default', FORGEPILOT_USER: 'ada', FORGEPILOT_ROLE: 'admin' },
    });
  });

  it.runIf(process.platform === 'linux')('tells a script in its own language from its prompt', async () => {
    const folder = tempFolder(onTestFinished);
    fs.writeFileSync(path.join(folder, 'deploy'), 'echo started; read answer\n');
    const env = { PATH: process.env.PATH!, PS1: 'ready' };
    const shell = await Shell.start({ id: '', folder, shell: '/bin/sh', cwd: folder, env, columns: 80, rows: 24 });
    onTestFinished(() => shell.kill());
    async function shown(word: string) {
      for (let text = ''; !text.includes(word);)
        text += textOf(await shell.output.read({ offset: text.length, followBytes: 10_000 }));
    }
    await shown('ready');
    expect(shell.foregroundProgram).toBeNull();
    shell.write(Buffer.from('sh deploy\r'));
    await shown('started');
    expect(shell.foregroundProgram).toBe('sh');
  });

  it('is found by a path with spaces, or by a name with arguments', async () => {
    const folder = tempFolder(onTestFinished);
    for (const name of ['my shell', 'fish']) fs.writeFileSync(path.join(folder, name), '', { mode: 0o700 });
    const [spaced, fish, env] = [path.join(folder, 'my shell'), path.join(folder, 'fish'), { PATH: folder }];
    expect(await findShell(`${spaced}\r\n`, env)).toEqual({ program: spaced, args: [] });
    expect(await findShell('fish --private', env)).toEqual({ program: fish, args: ['--private'] });
    expect((await findShell('', { ...env, SHELL: fish })).program).toBe(fish);
    await expect(findShell('nushell', env)).rejects.toThrow('The shell "nushell" was not found');
  });
});

describe('records', () => {
  const DAY_MS = 86_400_000;
  const recordOf = (id: string, endedAt: number | null, user = 'ada'): TerminalRecord => ({
    ...{ id, tenant: 'default', user, projectId: 'p', taskId: null, name: 'sh', cwd: '/', closed: false, clearedAt: 0 },
    startedAt: new Date(0).toISOString(),
    ending: endedAt === null ? null : { at: new Date(endedAt).toISOString(), cause: 'killed', exitCode: null },
  });

  it('expire after a week or behind too many of the same user, and never while they run', () => {
    const now = 10 * DAY_MS;
    const many = Array.from({ length: MAX_ENDED_TERMINALS + 1 }, (_, age) => recordOf(`${age}`, now - age));
    const others = [recordOf('runs', null), recordOf('recent', now - DAY_MS, 'bob'), recordOf('old', 0, 'bob')];
    expect(findExpired([...many, ...others], now).map(({ id }) => id)).toEqual([`${MAX_ENDED_TERMINALS}`, 'old']);
  });

  it('show as lost after a killed broker, and go with their output if they are damaged', async () => {
    const home = tempFolder(onTestFinished);
    for (const id of ['running', 'damaged']) fs.mkdirSync(terminalFolder(home, id), { recursive: true });
    await saveRecord(home, recordOf('running', null));
    fs.writeFileSync(path.join(terminalFolder(home, 'damaged'), 'terminal.json'), '{');
    expect(await loadRecords(home)).toMatchObject([{ id: 'running', ending: { cause: 'lost' } }]);
    expect(fs.readdirSync(terminalFolder(home))).toEqual(['running']);
  });
});

describe('the window', () => {
  it('sends a long paste in order and in whole characters, one call at a time', async () => {
    const sent: string[] = [];
    const finished = Promise.withResolvers<void>();
    async function call(_method: string, { keystrokes }: { keystrokes: string }) {
      sent.push(keystrokes);
      if (keystrokes === 'ls') finished.resolve();
    }
    const input = new TerminalInput({ call } as never, 'id', finished.reject);
    const start = 'x'.repeat(MAX_INPUT_LENGTH - 1);
    for (const keys of [`${start}😀`, 'l', 's']) input.send(keys);
    expect(sent).toHaveLength(1);
    await finished.promise;
    expect(sent).toEqual([start, '😀', 'ls']);
  });

  it('replays what was there when it joined, marks a skip, and fetches no more before it has drawn', async () => {
    const chunkOf = (offset: number, text: string, more = {}) => ({ offset, base64: btoa(text), size: 108, ...more });
    const replies = [
      chunkOf(108, ''),
      chunkOf(100, 'cut\nold\nnew', { skipped: true }),
      chunkOf(111, '', { ending: { cause: 'exited' } }),
    ];
    const steps: string[] = [];
    const call = async () => (steps.push('read'), replies.shift());
    async function write(output: Uint8Array | string, { isLive = false } = {}) {
      await Promise.resolve();
      if (output.length > 0) steps.push(`${isLive ? 'live' : 'replay'} ${plainText(Buffer.from(output).toString())}`);
    }
    const options = {
      broker: { call } as never,
      screen: { write },
      scrollback: () => 100,
      skipNotice: () => 'skipped',
    };
    const feed = new ShellFeed(options, 'id', false);
    await feed.follow(new AbortController().signal);
    expect(steps).toEqual(['read', 'read', 'replay skipped\n', 'replay old\n', 'live new', 'read']);
    expect(feed.lineOffset).toBe(108);
  });

  it('tells the answers of the screen from keys', () => {
    const answers = ['\x1b[?1;2c', '\x1b[12;1R', '\x1b[0n', '\x1b[?2026;2$y', '\x1b]11;rgb:0/0/0\x1b\\', '\x1b[I'];
    const keys = ['c', '\x1b', '\x1b[A', '\x1b[1;5C', '\x1bOR', '\x1b]', '\x1b[200~a\x1b[201~', '\x1b[<0;1;1M'];
    expect([...answers, ...keys].filter(isAnswer)).toEqual(answers);
  });

  it.each([
    ['Ctrl+c', {}, 'shell'],
    ['Ctrl+c', { hasSelection: true }, 'copy'],
    ['Ctrl+c', { hasSelection: true, isMac: true }, 'shell'],
    ['Ctrl+f', {}, 'find'],
    ['Ctrl+f', { isFullScreen: true }, 'shell'],
    ['Meta+f', { isFullScreen: true, isMac: true }, 'find'],
    ['Ctrl+v', {}, 'browser'],
    ['Ctrl+v', { isFullScreen: true }, 'shell'],
    ['Escape', {}, 'shell'],
    ['Shift+Escape', { isFullScreen: true }, 'leave'],
    ['Tab', {}, 'shell'],
    ['Tab', { isReadOnly: true }, 'browser'],
  ])('gives %s with %j to %s', (keys, situation, meaning) => {
    const held = (modifier: string) => keys.includes(`${modifier}+`);
    const press = { key: keys.split('+').at(-1)!, code: '', altKey: false };
    const usual = { isMac: false, hasSelection: false, isFullScreen: false, isReadOnly: false };
    const modifiers = { ctrlKey: held('Ctrl'), metaKey: held('Meta'), shiftKey: held('Shift') };
    expect(keyMeaning({ ...press, ...modifiers }, { ...usual, ...situation })).toBe(meaning);
  });
});

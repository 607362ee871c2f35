import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { calls, edits, plans, says, stall } from '../support/model-server';
import { needPrograms } from '../support/needs';
import { tempFolder } from '../support/project';
import { keys, startOnTerminal } from '../support/pseudo-terminal';
import { cliPath, type Workbench } from '../support/workbench';

const { enter, down, up, ctrlC, ctrlD } = keys;
/** A menu that opens by itself names this key only once it takes it. */
const [READY, READY_ZH] = ['Enter choose', 'Enter 选择'];
const [RED, GREEN] = [1, 2];
const poem = `${Array.from({ length: 30 }, (_, index) => `line ${index + 1}`).join('\n')}\n`;
/** Sets the title, writes the clipboard and blinks: as it is, in eight bits, as entities and in a link. */
const hostile = '\x1b]0;owned\x07 \x9b5m &#27;]52;c;b3duZWQ=&#7; &#x1B;[5m [docs](http://x.test/&#27;[5m)';

function open({ project, env }: Workbench, args: string[], moreEnv: NodeJS.ProcessEnv) {
  const clean = { ...env, CI: undefined, NO_COLOR: undefined, FORCE_COLOR: undefined, ...moreEnv };
  const given = Object.fromEntries(Object.entries(clean).filter(([, value]) => value !== undefined));
  return startOnTerminal(onTestFinished, process.execPath, [cliPath, ...args], project.root, given);
}

function expectRestored({ terminal }: ReturnType<typeof open>) {
  expect(terminal.buffer.active.type).toBe('normal');
  expect(terminal.modes).toMatchObject({ bracketedPasteMode: false, mouseTrackingMode: 'none', wraparoundMode: true });
}

test('takes a first task from set-up to a partial apply, and prints nothing that drives the terminal', async () => {
  const oddName = 'odd\x1b[5m.txt';
  const thinking = stall(says(`## Looking\n\nAt **the poem** first. ${hostile}`));
  const bench = await startBench({
    trust: null,
    files: { 'poem.txt': poem, [oddName]: 'odd\n' },
    env: { FORGEPILOT_PROVIDER: undefined, FORGEPILOT_BASE_URL: undefined, FORGEPILOT_MODEL: undefined },
    script: {
      planner: [
        thinking.step,
        calls('ask_user', { questions: [{ text: 'Which tone?', kind: 'single', options: ['Calm', 'Loud'] }] }),
        plans(['poem.txt']),
      ],
      coder: [
        edits('poem.txt', 'line 2\n', 'second \x1b[5m\u200b\u200f\n'),
        edits('poem.txt', 'line 28\n', 'nearly last\n'),
        calls('create_file', { path: 'notes.txt', content: 'A note\n'.repeat(20) }),
        says('I changed two lines:\n\n- the `second`\n- one near the end'),
      ],
    },
  });
  const { client, model, project } = bench;
  const tui = open(bench, [], { LC_ALL: 'en_US.UTF-8' });

  await tui.shows('How far do you trust this project?', 'no model', READY);
  tui.type('2', enter);
  await tui.shows('Where does your model run?');
  tui.type(down, enter);
  await tui.shows('Its URL');
  tui.type(model.url, enter);
  await tui.shows('its key');
  tui.type(enter);
  await tui.shows('Which model?', '1. test-model');
  tui.type(enter);
  await tui.shows('What shall we change?', 'New tasks use test-model.', '0 tokens · $0.00');

  tui.type('/nonsense', enter);
  await tui.shows('There is no command /nonsense.', 'Ctrl-C clear');
  tui.type(ctrlC, 'Polish @poe');
  await tui.shows('poem.txt');
  tui.type(keys.tab);
  await tui.shows('Polish @poem.txt');
  tui.type(enter);

  // The reply shows while it is still arriving, and Ctrl-C ends the request but not the task.
  const request = await thinking.reached;
  expect(JSON.stringify(request.body.messages)).toContain('line 17');
  await tui.shows('At the poem first. \\u001b]0;owned', 'http://x.test/', 'reading the project');
  tui.type(ctrlC);
  await request.closed;
  await tui.shows('Paused. Nothing is lost.', 'Enter resume');
  tui.type(enter);

  await tui.shows('Which tone?', '2. Loud', READY);
  tui.type(down, enter);
  await tui.shows('Approve this plan?', /write +poem\.txt/, '› Loud', READY);
  tui.type(ctrlC);
  await tui.shows('Enter decide');
  tui.type('/run', enter);
  await tui.shows('Approve this plan?', READY);
  tui.type(enter);

  // Words go to the composer, and a request that is longer than the screen is not approved before its end is in view.
  await tui.shows('Allow it?', 'Enter read on');
  tui.type('no, wait');
  await tui.shows(/^ no, wait$/m, 'Enter send');
  tui.type(ctrlC, up);
  await tui.shows(/^ no, wait$/m);
  tui.type(ctrlC, enter);
  await tui.shows('Allow it?', 'The model asks for create_file', 'Enter read on');
  tui.type(enter);
  await tui.shows('Allow it?', 'The plan does not cover this file.', READY);
  tui.type(enter);
  await tui.shows('The change is ready.', 'ready to apply', /[1-9][\d.]*K? tokens/, READY);
  tui.type(enter);
  await tui.shows('File 1 of 2', '+ A note');
  tui.type(keys.right);
  await tui.shows('Hunk 2 of 2', '+ second \\u001b[5m\\u200b\\u200f');
  expect([tui.colourOf('- line 28'), tui.colourOf('+ nearly last')]).toEqual([RED, GREEN]);
  tui.type(' ');
  await tui.shows('[ ] Hunk 1 of 2', '2 of 3 ticked');
  tui.type(enter);
  await tui.shows('2. Apply what is ticked', 'partly rejected', READY);
  tui.type('2', enter);
  await tui.shows('Applied to 2 files.');
  const read = () => readFileSync(path.join(project.root, 'poem.txt'), 'utf8');
  expect(read()).toBe(poem.replace('line 28', 'nearly last'));

  tui.type('/rollback', enter);
  await tui.shows('Take this change out of your files?');
  tui.type(down, enter);
  await tui.shows('Rolled back 2 files.');
  expect(read()).toBe(poem);
  tui.type(up, up, up, up, up);
  await tui.shows(/^ \/nonsense$/m);
  tui.type(ctrlC, '/help', enter);
  await tui.shows('Scroll the conversation');

  tui.type(ctrlD);
  expect(await tui.exited).toBe(0);
  expectRestored(tui);
  const [task] = (await client.call('tasks.list', {})).tasks;
  expect(tui.screen()).toContain(`forgepilot chat ${task!.id.slice(0, 8)}`);
  for (const sequence of ['\x1b]0;', '\x1b]52', '\x1b[5m', '\x9b', '\x1b]8;;h'])
    expect(tui.output()).not.toContain(sequence);

  const piped = await bench.run([]);
  expect(piped).toMatchObject({ exit: 2, stdout: '', stderr: expect.stringContaining('Usage: forgepilot') });
});

test("picks up the window's task in Chinese and without colour, through a resize and a lost broker", async () => {
  const wide = '把问候语改得更礼貌一些，并且保持原有的接口不变。'.repeat(3);
  const bench = await startBench({
    trust: 'write',
    files: { '诗.txt': poem },
    script: {
      planner: [{ ...plans(['诗.txt']), text: wide }],
      coder: [edits('诗.txt', 'line 2\n', `${wide}\n`), edits('诗.txt', 'line 28\n', '完\n'), says('改好了。')],
    },
  });
  const { client, project } = bench;
  await client.call('settings.update', { changes: { maxToolCalls: 2 } });
  const { id: taskId } = await client.runTask({ goal: '润色 \x1b]0;owned\x07这首诗', approvePlan: false });
  const tui = open(bench, [], { LC_ALL: 'zh_CN.UTF-8', NO_COLOR: '1' });

  await tui.shows('想改点什么？');
  tui.type(up);
  await tui.shows('润色 \\u001b]0;owned');
  tui.type(ctrlC, '/tasks', enter);
  await tui.shows('选择要继续的任务', '等待批准计划');
  tui.type(enter);
  await tui.shows('批准这个计划吗？', /写入 +诗\.txt/);

  // Nothing is cut off at the edge: every character is on one row or the next.
  tui.resize(41, 60);
  await tui.shows(/^─{41}$/m, new RegExp([...wide].join('\\s*')));
  tui.resize(12, 5);
  await tui.shows(/^─{12}$/m);
  tui.resize(80, 40);
  await tui.shows(/^─{80}$/m, '批准这个计划吗？');

  await client.call('tasks.approve', { taskId });
  await tui.shows('任务已在别处继续。', '继续吗？', '任务已用完 2 次工具调用。', READY_ZH);
  tui.type(enter);
  await tui.shows('变更已就绪', READY_ZH);
  tui.type(enter);
  await tui.shows('[x] 变更块 1/2', '+ 把问候语');

  await bench.run(['stop']);
  await tui.shows('后台服务已停止', 'Enter 重新连接');
  tui.type(enter);
  await tui.shows('变更已就绪', READY_ZH);
  const mine = poem.replace('line 2\n', 'my own line\n');
  writeFileSync(path.join(project.root, '诗.txt'), mine);
  tui.type('2', enter);
  await tui.shows('PATCH_CONFLICT', '基于我当前的文件重做');
  expect(readFileSync(path.join(project.root, '诗.txt'), 'utf8')).toBe(mine);

  tui.kill('SIGTERM');
  await tui.exited;
  expectRestored(tui);
  // eslint-disable-next-line no-control-regex -- No colour is set, and no title.
  expect(tui.output()).not.toMatch(/\x1b\[(?:[\d;]*;)?[349][0-8](?:;[\d;]*)?m|\x1b\]0;/);
  const { call } = await connectClient(bench);
  expect((await call('tasks.get', { taskId })).status).toBe('awaitingPatchApproval');
  expect((await bench.run(['__complete', '--', 'chat', ''])).stdout).toContain(`${taskId.slice(0, 8)}\t润色 `);
});

const shells = {
  bash: [['--norc'], 'eval "$(forgepilot completion bash)"'],
  zsh: [['-f'], 'autoload compinit; compinit -u -D; source <(forgepilot completion zsh)'],
  fish: [['--no-config'], 'forgepilot completion fish | source'],
} as const;

for (const [shell, [args, setUp]] of Object.entries(shells)) {
  test(`Tab completes in ${shell}`, async () => {
    needPrograms(shell);
    const folder = tempFolder(onTestFinished);
    symlinkSync(cliPath, path.join(folder, 'forgepilot'));
    writeFileSync(path.join(folder, 'report.txt'), '');
    const PATH = [folder, path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
    // Without this folder, fish would index the manual pages in the background.
    mkdirSync(path.join(folder, '.local/share/fish/generated_completions'), { recursive: true });
    const { type, shows } = startOnTerminal(onTestFinished, shell, [...args], folder, { PATH, HOME: folder });
    type(`${setUp}; printf 'is %s\\n' loaded`, enter);
    await shows('is loaded');
    type('forgepilot run --mode ana', keys.tab);
    await shows('--mode analyze');
    type('--attach repo', keys.tab);
    await shows('analyze --attach report.txt');
  });
}

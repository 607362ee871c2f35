import fs from 'node:fs';
import path from 'node:path';
import type { ExecScope } from '@shared/workers/exec';
import type { SkillPick, SkillPlaces } from '@shared/workers/exec-skills';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bundledSkills } from '../../workers/exec/skills/bundled';
import { readCatalog } from '../../workers/exec/skills/catalog';
import { loadSkill } from '../../workers/exec/skills/load';
import { parseSkill } from '../../workers/exec/skills/parse';
import { listForPrompt } from '../../workers/exec/skills/prompt';
import { type Files, tempFolder } from '../support/project';
import { skillText, writeFiles } from '../support/skills';

/** The project is `repo/app`, in the repository `repo`. */
function world(files: Files, links: Record<string, string> = {}) {
  const top = tempFolder(onTestFinished);
  const at = (name: string) => path.join(top, name);
  writeFiles(top, { 'repo/.git/config': 'token', 'repo/app/main.js': '', 'private.txt': 'private', ...files });
  for (const [name, target] of Object.entries(links)) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.symlinkSync(at(target), at(name));
  }
  const paths = { readable: [], writable: [], forbidden: ['forbidden*'], sensitive: [] };
  const places: SkillPlaces = {
    project: { path: at('repo/app'), paths },
    home: at('home'),
    installed: { folder: at('installed'), skills: [] },
    plugins: [{ name: 'kit', folder: at('kit'), skillFolders: [at('kit/skills')] }],
    switches: [],
  };
  const scope = { projectPath: at('repo/app'), worktree: null, folders: { task: at('task') } } as ExecScope;
  return {
    at,
    places,
    load: (name: string, more: Partial<SkillPick> = {}) => loadSkill(places, scope, { name, ...more }),
    list: async () => (await readCatalog(places)).filter(({ source }) => source !== 'bundled'),
  };
}

describe('a SKILL.md', () => {
  test.each([
    ['CRLF', '---\r\nname: a\r\ndescription: Use when: x\r\n---\r\nBody\r\n'],
    ['spaces after the lines', '\n--- \nname: a\ndescription: "Use when: x"\n---\t\nBody'],
    ['spaces that do not break', '---\nname:\u00a0a\ndescription: Use\u00a0when: x\n---\nBody'],
    ['a folded block', '---\nname: a\ndescription: >-\n  Use when:\n  x\n---\nBody'],
    ['a colon in a value of two lines', '---\nname: a\ndescription: Use when:\n  x\nargument-hint: [a] [b]\n---\nBody'],
    ['capitals, and no name', '---\nDescription: Use when: x\nmetadata:\n\tversion: 1\n---\nBody'],
  ])('reads the same with %s', (_, text) => {
    const skill = { name: 'a', description: 'Use when: x', body: 'Body', onRequest: false, warnings: [] };
    expect(parseSkill(text, 'a')).toEqual(skill);
  });

  test.each([
    ['---\nname: a\nname: b\ndescription: c\n---', /line 3: duplicated/],
    ['# Only a body', /does not begin with frontmatter/],
    ['---\nname: a\n---\nBody', /no description/],
    ['---\nname: a\ndescription: b\n- c\n---\n', /not valid YAML at line 4/],
  ])('names the cause for %j', (text, cause) => expect(() => parseSkill(text, 'a')).toThrow(cause));

  test('loads with warnings where it only bends the rules', () => {
    const skill = parseSkill(`---\nname: My Skill\ndescription: ${'x'.repeat(2000)}\nallowed-tools: Bash\n---`, 'mine');
    expect(skill.description).toHaveLength(1024);
    expect(skill.warnings.join()).toMatch(/refuse its name.*another name.*cut to 1024.*permits nothing/);
  });

  test('that is bundled keeps the rules', () => {
    expect(bundledSkills.map(({ warnings }) => warnings)).toEqual([[], [], [], []]);
  });
});

test('the nearest skill wins its name, and a broken one hides none', async () => {
  const { list, places, load } = world(
    {
      'repo/app/.agents/skills/a/SKILL.md': 'No frontmatter',
      'repo/app/.claude/skills/a/SKILL.md': `\ufeff${skillText('a', 'near', 'Near.')}`,
      'repo/.agents/skills/a/SKILL.md': skillText('a'),
      'repo/.agents/skills/sorted/b/skill.md': Buffer.from(`\ufeff${skillText('b')}`, 'utf16le'),
      '.agents/skills/above/SKILL.md': skillText('above'),
      'home/.claude/skills/a/SKILL.md': skillText('A'),
      'home/.claude/skills/README.md': 'Not a skill',
      'dotfiles/write-tests/SKILL.md': skillText('write-tests', 'mine', 'Mine.'),
      'kit/skills/a/SKILL.md': skillText('a', 'kit', 'From the kit.'),
    },
    {
      'repo/.claude/skills': 'repo/.agents/skills',
      'home/.codex/skills/write-tests/SKILL.md': 'dotfiles/write-tests/SKILL.md',
      'home/.cursor/skills/gone': 'nowhere',
    },
  );
  places.switches = [
    { name: 'B', enabled: false },
    { name: 'b', enabled: true },
  ];
  expect((await list()).map(({ origin, state }) => `${origin} ${state}`)).toEqual([
    '.agents/skills/a broken',
    '.claude/skills/a ready',
    '../.agents/skills/a shadowed',
    '../.agents/skills/sorted/b off',
    '~/.claude/skills/a shadowed',
    '~/.codex/skills/write-tests ready',
    '~/.cursor/skills/gone broken',
    'kit shadowed',
  ]);
  expect((await list())[2]!.problem).toContain('.claude/skills/a comes first');
  expect([await load('A'), await load('kit:a'), await load('write-tests')]).toEqual([
    'Near.',
    'From the kit.',
    'Mine.',
  ]);
  await expect(load('b')).rejects.toThrow(/switched .* off/);
  await expect(load('gone')).rejects.toMatchObject({ detail: expect.stringContaining('does not exist') });
  await expect(load('above')).rejects.toMatchObject({ detail: expect.stringContaining('a, write-tests') });
});

test("a repository's links and rules cannot make other files a skill", async () => {
  const { list } = world(
    {
      'elsewhere/SKILL.md': skillText('elsewhere'),
      'repo/SKILL.md': skillText('everything'),
      'repo/app/notes.md': skillText('notes'),
      'repo/app/.agents/skills/forbidden/SKILL.md': skillText('forbidden'),
    },
    {
      'repo/app/.claude/skills/folder': 'elsewhere',
      'repo/app/.claude/skills/file/SKILL.md': 'elsewhere/SKILL.md',
      'repo/app/.claude/skills/notes/SKILL.md': 'repo/app/notes.md',
      'repo/app/.claude/skills/top': 'repo',
    },
  );
  expect((await list()).map(({ state, description }) => state + description)).toEqual(Array(5).fill('broken'));
});

test.each(['home/.claude', 'repo/.claude'])('a skill in %s gives its own files, and no others', async (place) => {
  const skill = `${place}/skills/s`;
  const { at, load } = world(
    {
      [`${skill}/SKILL.md`]: skillText('s', 'd', 'Run ${CLAUDE_SKILL_DIR}/run.js'),
      [`${skill}/run.js`]: 'run',
      [`${skill}/docs/more.md`]: '\ufeffone\r\ntwo',
      [`${skill}/logo.png`]: Buffer.from([0, 1]),
      [`${skill}/.env`]: 'KEY=1',
      [`${skill}/.git/config`]: 'token',
    },
    {
      [`${skill}/alias.md`]: `${skill}/docs/more.md`,
      [`${skill}/docs/loop`]: skill,
      [`${skill}/leak.txt`]: 'private.txt',
      [`${skill}/keys.txt`]: `${skill}/.env`,
      [`${skill}/up`]: '.',
    },
  );
  const text = await load('s');
  expect(text).toContain(`Run ${at('task/skills/s')}/run.js`);
  expect(text).toContain('"path": alias.md, logo.png, run.js, docs/more.md]');
  const copied = fs.readdirSync(at('task/skills/s'), { recursive: true }).sort();
  expect(copied).toEqual(['SKILL.md', 'alias.md', 'docs', 'docs/more.md', 'logo.png', 'run.js']);
  expect(await load('s', { path: './docs\\more.md' })).toBe('one\ntwo');
  await expect(load('s', { path: 'logo.png' })).rejects.toThrow(/not a text file/);
  const others = ['leak.txt', 'up/private.txt', '../../../../private.txt', at('private.txt'), '.env', 'keys.txt'];
  for (const file of [...others, '.git/config', 'docs', 'missing', '\0'])
    await expect(load('s', { path: file }), file).rejects.toThrow(/has no file/);
  await expect(load('write-tests', { path: 'package.json' })).rejects.toThrow(/has no file/);
});

test("a project's skill runs where it is, and a plugin's with its plugin", async () => {
  const { at, load } = world({
    'repo/app/.claude/skills/own/SKILL.md': skillText('own'),
    'repo/app/.claude/skills/own/run.js': '',
    'repo/app/.claude/skills/own/forbidden.md': 'Not for tasks',
    'kit/skills/p/SKILL.md': skillText('p', 'd', '${CLAUDE_PLUGIN_ROOT}/bin/run.js'),
    'kit/bin/run.js': 'shared',
    'repo/.claude/skills/twin/SKILL.md': skillText('plugin.kit'),
    'repo/.claude/skills/twin/bin/run.js': 'not the plugin',
  });
  expect(await load('own')).toMatch(/"path": run.js\][^]*folder is \.claude\/skills\/own\./);
  await expect(load('own', { path: 'forbidden.md' })).rejects.toThrow(/has no file/);
  const [script] = (await load('p')).split('\n');
  await load('plugin.kit');
  expect(script).toBe(at('task/skills/plugin.kit/bin/run.js'));
  expect([fs.readFileSync(script!, 'utf8'), await load('p', { path: '../../bin/run.js' })]).toEqual([
    'shared',
    'shared',
  ]);
});

test('a long skill comes in pages that lose nothing', async () => {
  const body = Array.from({ length: 3000 }, (_, line) => `第 ${line} 行 of the skill`).join('\n');
  const { load } = world({ 'home/.agents/skills/long/SKILL.md': skillText('long', 'd', body) });
  const [, first, next] = /^([^]*)\n\n\[It goes on.* (\d+)\.\]$/.exec(await load('long'))!;
  expect(`${first}\n${await load('long', { startLine: Number(next) })}`).toBe(body);
});

test('the list for the prompt shortens descriptions before it leaves a skill out', () => {
  const skills = (count: number) =>
    Array.from({ length: count }, (_, at) => ({ name: `s${at}`, description: at ? '技能'.repeat(500) : 'Short' }));
  expect(listForPrompt(skills(2)).text).toBe(`- s0: Short\n- s1: ${'技能'.repeat(500)}`);
  const [some, many] = [listForPrompt(skills(30)), listForPrompt(skills(500))];
  expect([some.listed, some.text.split('\n').length]).toEqual([30, 30]);
  expect(many.text).toMatch(new RegExp(`^- s0: Short\n[^]*\n\\(${500 - many.listed} more\\)$`));
  for (const { text } of [some, many]) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(7800);
});

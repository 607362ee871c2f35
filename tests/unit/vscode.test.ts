import fs from 'node:fs';
import path from 'node:path';
import { findMentions } from '@shared/domain/mentions';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { describe, expect, onTestFinished, test } from 'vitest';
import chinese from '../../editors/vscode/l10n/bundle.l10n.zh-cn.json';
import manifest from '../../editors/vscode/package.json';
import manifestWords from '../../editors/vscode/package.nls.json';
import chineseManifestWords from '../../editors/vscode/package.nls.zh-cn.json';
import { editsFor } from '../../editors/vscode/src/core/fixes';
import { fileIn, lineAfterEdit, requestAbout } from '../../editors/vscode/src/core/places';
import { plain } from '../../editors/vscode/src/core/plain-text';
import { findProgram } from '../../editors/vscode/src/core/program';
import { tempFolder } from '../support/project';

const span = (line: number, character: number, endLine = line, endCharacter = character) => ({
  start: { line, character },
  end: { line: endLine, character: endCharacter },
});

test('the program comes from an absolute setting or an absolute entry of PATH', async () => {
  const bin = tempFolder(onTestFinished);
  const [program, node, script, shim] = ['forgepilot', 'node', 'index.js', 'forgepilot.cmd'].map((name) => {
    fs.writeFileSync(path.join(bin, name), '', { mode: 0o755 });
    return path.join(bin, name);
  });
  expect(await findProgram('', bin)).toEqual([program]);
  expect(await findProgram(` "${script}" `, bin)).toEqual([node, script]);
  await expect(findProgram('', path.relative('.', bin))).rejects.toMatchObject({ problem: 'notFound' });
  await expect(findProgram(path.join(bin, 'gone.js'), bin)).rejects.toMatchObject({ problem: 'notFound' });
  await expect(findProgram('./forgepilot', bin)).rejects.toMatchObject({ problem: 'notAbsolute' });
  await expect(findProgram(shim!, bin)).rejects.toMatchObject({ problem: 'needsShell' });
});

test('a request names the selected lines', () => {
  const file = 'src/my 文件.ts';
  const read = (selection: ReturnType<typeof span>) =>
    findMentions(requestAbout('Tidy', file, selection)!)[0]!.readings;
  expect(read(span(1, 4, 2, 3))).toEqual([{ kind: 'file', path: file, line: 2, endLine: 3 }]);
  expect(read(span(1, 0, 2, 0))).toEqual([{ kind: 'file', path: file, line: 2, endLine: 2 }]);
  expect(read(span(5, 2))).toEqual([{ kind: 'file', path: file }]);
  expect(requestAbout('Tidy', 'a"b.ts', span(0, 0))).toBeNull();
  expect(requestAbout('```js', file, span(0, 0))).toBeNull();
});

test('a finding follows its line through edits', () => {
  expect(lineAfterEdit(5, span(0, 0), 'a\nb\n')).toBe(7);
  expect(lineAfterEdit(5, span(5, 0), '\n')).toBe(6);
  expect(lineAfterEdit(5, span(5, 3), '\n')).toBe(5);
  expect(lineAfterEdit(5, span(1, 0, 3, 0), '')).toBe(3);
  expect(lineAfterEdit(5, span(2, 0, 9, 0), '')).toBe(2);
  expect(lineAfterEdit(5, span(8, 0, 9, 0), '')).toBe(5);
});

describe('a quick fix', () => {
  const folder = path.resolve('/project');
  const patchOf = (from: string, to: string, before: string, after: string) =>
    createTwoFilesPatch(from, to, before, after, undefined, undefined, { headerOptions: FILE_HEADERS_ONLY });
  async function fixed(patch: string, text: string) {
    const [edit] = (await editsFor(folder, patch, async () => text)) ?? [];
    return edit && text.slice(0, edit.start) + edit.text + text.slice(edit.end);
  }

  test('fits a buffer that has moved, has CRLF or has lost its byte-order mark, and no other', async () => {
    const patch = patchOf('a/a.js', 'b/a.js', 'one\ntwo\n', 'one\n2\n');
    expect(await fixed(patch, 'zero\none\ntwo\n')).toBe('zero\none\n2\n');
    expect(await fixed(patch, 'one\r\ntwo\r\n')).toBe('one\r\n2\r\n');
    const marked = patchOf('a/a.js', 'b/a.js', '\uFEFFone\r\ntwo\r\n', '\uFEFFone\r\n2\r\n');
    expect(await fixed(marked, 'one\r\ntwo\r\n')).toBe('one\r\n2\r\n');
    expect(await fixed(patch, 'one\nTWO\n')).toBeUndefined();
  });

  test('is all or nothing over several files, and stays in the folder', async () => {
    const patch = patchOf('a/文 a.js', 'b/文 a.js', 'a\nb\n', 'a\nc\n') + patchOf('/dev/null', 'b/new.js', '', 'new\n');
    expect(await editsFor(folder, patch, async (file) => (file.endsWith('a.js') ? 'a\nb\n' : null))).toEqual([
      { file: path.join(folder, '文 a.js'), isNew: false, start: 2, end: 4, text: 'c\n' },
      { file: path.join(folder, 'new.js'), isNew: true, start: 0, end: 0, text: 'new\n' },
    ]);
    expect(await editsFor(folder, patch, async () => 'a\nb\n')).toBeNull();
    expect(await fixed(patchOf('a/../a.js', 'b/../a.js', 'a\n', 'b\n'), 'a\n')).toBeUndefined();
    expect(fileIn(folder, '../project-two/a.js')).toBeNull();
  });
});

test("a model's text makes no link or icon in a notification", () => {
  expect(plain('[Apply](command:x)\n$(check)\u202e')).toBe('[Apply]\u200b(command:x) $\u200b(check)\\u202e');
});

describe('the manifest', () => {
  const folder = path.join(import.meta.dirname, '../../editors/vscode/src');
  const source = fs
    .readdirSync(folder)
    .filter((name) => name.endsWith('.ts'))
    .map((name) => fs.readFileSync(path.join(folder, name), 'utf8'))
    .join('\n');

  test('keeps the program from the workspace, and the extension from an untrusted one', () => {
    expect(manifest.contributes.configuration.properties['forgepilot.path'].scope).toBe('machine');
    expect(manifest.capabilities.untrustedWorkspaces.supported).toBe(false);
  });

  test('offers only commands that exist', () => {
    for (const { command } of manifest.contributes.commands)
      expect(source).toContain(`command('${command.replace('forgepilot.', '')}'`);
  });

  test('and the code have every text in Chinese', () => {
    const named = [...JSON.stringify(manifest).matchAll(/"%(\w+)%"/g)].map(([, key]) => key);
    expect(new Set(Object.keys(manifestWords))).toEqual(new Set(named));
    expect(new Set(Object.keys(chineseManifestWords))).toEqual(new Set(named));
    const texts = [...source.matchAll(/l10n\.t\(\s*(['"])(.+?)\1/g)].map(([, , text]) => text);
    expect(new Set(Object.keys(chinese))).toEqual(new Set(texts));
  });
});

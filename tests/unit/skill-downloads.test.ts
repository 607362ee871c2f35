import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { type Zippable, zipSync } from 'fflate';
import { describe, expect, onTestFinished, test } from 'vitest';
import { unpack } from '../../workers/exec/skills/archive';
import { downloadSkill, fetchIndex, indexAddresses } from '../../workers/exec/skills/discovery';
import { tempFolder } from '../support/project';
import { skillText, startSkillSite, tarGz } from '../support/skills';

const text = skillText('s');
const bytes = (content: string) => new TextEncoder().encode(content);
const zip = (files: Zippable) => Buffer.from(zipSync({ 'SKILL.md': bytes(text), ...files }, { level: 1 }));
const tar = (files: Parameters<typeof tarGz>[0]) => tarGz({ 'SKILL.md': text, ...files });
const unix = (content: string, mode: number): Zippable[string] => [bytes(content), { os: 3, attrs: mode << 16 }];
const overLimit = () => Buffer.alloc(50 * 1024 * 1024);

/** With other bytes at an offset in the directory's last record. */
function altered(at: number, values: number[], name = 'big'): Buffer {
  const archive = zip({ [name]: Buffer.alloc(100_000) });
  archive.set(values, archive.lastIndexOf('PK\x01\x02') + at);
  return archive;
}

describe('an archive', () => {
  test.each([
    [
      'tar.gz',
      () => tar({ './bin/run': { text: 'x', mode: 0o755 }, to: { type: 'SymbolicLink', linkpath: 'bin/run' } }),
    ],
    ['zip', () => zip({ bin: { run: unix('x', 0o100755) }, to: unix('bin/run', 0o120777), '__MACOSX/._a': bytes('') })],
    [
      'tar.gz with a folder around it',
      () =>
        tarGz({
          's/SKILL.md': text,
          's/bin/run': { text: 'x', mode: 0o755 },
          's/to': { type: 'Link', linkpath: 's/bin/run' },
        }),
    ],
  ])('unpacks as a %s, with links as copies', async (_, make) => {
    const files = await unpack(make());
    expect(files.map(({ name, content, executable }) => [name, content.toString(), executable])).toEqual([
      ['SKILL.md', text, false],
      ['bin/run', 'x', true],
      ['to', 'x', true],
    ]);
  });

  test('keeps a name in UTF-8 that the zip does not flag', async () => {
    expect((await unpack(altered(8, [0, 0], '说明.md'))).map(({ name }) => name)).toEqual(['SKILL.md', '说明.md']);
  });

  test.each<[string, () => Buffer, RegExp]>([
    ['".." in a tar', () => tar({ 'a/../../x': '' }), /leads out/],
    ['an absolute path in a tar', () => tar({ '/x': '' }), /leads out/],
    ['a link out of a tar', () => tar({ x: { type: 'SymbolicLink', linkpath: '../y' } }), /leads out/],
    ['a hard link out of a tar', () => tar({ x: { type: 'Link', linkpath: '../y' } }), /leads out/],
    ['a link to a folder', () => tar({ x: { type: 'SymbolicLink', linkpath: '.' }, 'x/y': '' }), /other than a file/],
    ['a pipe', () => tar({ x: { type: 'FIFO' } }), /neither a file/],
    ['backslashes in a zip', () => zip({ '..\\x': bytes('') }), /leads out/],
    ['a drive in a zip', () => zip({ 'C:/x': bytes('') }), /leads out/],
    ['a link out of a zip', () => zip({ x: unix('/y', 0o120777) }), /leads out/],
    ['too much in a tar', () => tar({ x: overLimit() }), /over 50 MB/],
    ['too much in a zip', () => zip({ x: overLimit() }), /over 50 MB/],
    ['too many files', () => tar(Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [at, '']))), /5000 files/],
    ['more than a zip states', () => altered(24, [10, 0, 0, 0]), /more than it states/],
    ['a password', () => altered(8, [1]), /needs a password/],
    ['bzip2 in a zip', () => altered(10, [12]), /not packed with deflate/],
    ['a wrong checksum', () => altered(16, [0, 0, 0, 0]), /big is damaged/],
    ['a file and a folder of one name', () => tar({ a: '', 'a.md': '', 'A/b': '' }), /two files/],
    ['two layers of gzip', () => gzipSync(tar({})), /no sound/],
    ['its end missing', () => zip({}).subarray(0, 60), /file is truncated/],
    ['no archive in it', () => Buffer.from('<html>'), /no sound/],
    ['no SKILL.md', () => tarGz({ 'a.md': '' }), /no SKILL.md/],
    ['one name twice', () => tar({ 'skill.md': '' }), /two files/],
  ])('is refused with %s', (_, make, cause) => expect(unpack(make())).rejects.toThrow(cause));
});

describe('an index', () => {
  const network = { proxy: {}, announce: () => Promise.resolve({ offline: false }) };
  const way = { network, rules: { denied: [], listed: [] } };

  test('is looked for below the path and at the root, over https', () => {
    expect(indexAddresses('example.com/docs/').map(String).slice(0, 2)).toEqual([
      'https://example.com/docs/.well-known/agent-skills/index.json',
      'https://example.com/.well-known/agent-skills/index.json',
    ]);
    expect(() => indexAddresses('http://example.com')).toThrow(/without https/);
  });

  test('marks what cannot be verified, and is refused in an unknown version', async () => {
    const { origin, pages, publish } = await startSkillSite(onTestFinished);
    const problems = async () => (await fetchIndex(way, origin)).entries.map(({ problem }) => problem);
    await expect(problems()).rejects.toThrow(/has no index/);
    pages.set('/.well-known/skills/index.json', '\ufeff{"skills": [{"name": "old", "files": ["SKILL.md"]},]}');
    expect(await problems()).toEqual([expect.stringContaining('cannot be verified')]);
    publish('good', text, { extra: 1 });
    publish('future', text, { type: 'oci' });
    publish('weak', text, { digest: 'md5:00' });
    publish('../up', text);
    expect(await problems()).toEqual([
      null,
      ...['Its type', 'verified', 'Its name'].map((cause) => expect.stringContaining(cause)),
    ]);
    pages.set('/.well-known/agent-skills/index.json', '{"$schema": "3", "skills": []}');
    await expect(problems()).rejects.toThrow(/not known/);
  });

  test('gives a download only as its digest says, and from no private address but its own', async () => {
    const [site, other] = [await startSkillSite(onTestFinished), await startSkillSite(onTestFinished)];
    const folder = path.join(tempFolder(onTestFinished), 'copy');
    site.publish('s', text);
    const { index, entries } = await fetchIndex(way, site.origin);
    const download = () => downloadSkill(way, index, entries[0]!, folder);
    site.pages.set('/.well-known/agent-skills/s', `${text}More`);
    await expect(download()).rejects.toThrow(/does not match/);
    site.pages.set('/.well-known/agent-skills/s', new URL(other.origin));
    await expect(download()).rejects.toThrow(/private address/);
    expect([fs.existsSync(folder), other.requested]).toEqual([false, []]);
    site.pages.set('/.well-known/agent-skills/s', new URL('/moved', site.origin)).set('/moved', text);
    await download();
    expect(fs.readFileSync(path.join(folder, 'SKILL.md'), 'utf8')).toBe(text);
  });
});

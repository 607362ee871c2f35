import { posix } from 'node:path';
import type { ExecScope } from '@shared/workers/exec';
import { findHead, openRepository } from '../repository/repository';
import { isTestSource } from '../repository/test-flags';
import { openTree } from './tree-files';

const MAX_NEAR_TESTS = 8;
/** Of a long request, the words after these no longer say what it is about. */
const MAX_REQUEST_LENGTH = 2000;

const frameworkSigns: [name: string, manifest: string, sign: RegExp][] = [
  ['Vitest', 'package.json', /\bvitest\b/],
  ['Jest', 'package.json', /"jest[" ]/],
  ['Mocha', 'package.json', /"mocha[" ]/],
  ['node:test', 'package.json', / --test\b/],
  ['bun:test', 'package.json', /\bbun test\b/],
  ['Playwright', 'package.json', /@playwright\/test/],
  ['pytest', 'pyproject.toml', /pytest/],
  ['pytest', 'pytest.ini', /\S/],
  ["Go's testing package", 'go.mod', /\S/],
  ['testify', 'go.mod', /stretchr\/testify/],
  ["Rust's #[test]", 'Cargo.toml', /\S/],
  ...['pom.xml', 'build.gradle', 'build.gradle.kts'].flatMap((manifest): [string, string, RegExp][] => [
    ['JUnit 5', manifest, /jupiter/i],
    ['JUnit 4', manifest, /junit:junit|<artifactId>junit</],
    ['TestNG', manifest, /testng/i],
  ]),
];

function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]?[a-z]{3,}/g) ?? [])
    .map((word) => word.toLowerCase())
    .filter((word) => !/^(?:tests?|spec)$/.test(word));
}

/** A word of a file's name counts for more than one of its folders, and a file named as a test for more than a helper. */
export function nearestTests(files: string[], paths: string[], request: string): string[] {
  const wanted = new Set(wordsOf(`${paths.join(' ')} ${request.slice(0, MAX_REQUEST_LENGTH)}`));
  const folders = new Set(paths.map((path) => posix.dirname(path)));
  const shared = (text: string): number => new Set(wordsOf(text).filter((word) => wanted.has(word))).size;
  const scored = files.filter(isTestSource).map((file) => {
    const { dir, name, base } = posix.parse(file);
    const score = 3 * shared(name) + shared(dir) + Number(folders.has(dir || '.')) + 2 * Number(isTestSource(base));
    return { file, score };
  });
  return scored
    .sort((one, other) => other.score - one.score)
    .slice(0, MAX_NEAR_TESTS)
    .map(({ file }) => file);
}

export async function findNearTests(
  scope: ExecScope,
  paths: string[],
  request: string,
): Promise<{ frameworks: string[]; paths: string[] }> {
  const repository = await openRepository(scope);
  const { git, prefix } = repository;
  const listed = await git.list([
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    ...(prefix ? ['--', prefix] : []),
  ]);
  const files = listed.map((file) => file.slice(prefix.length)).filter((file) => !file.includes('node_modules/'));
  const tree = scope.worktree?.baseTree ?? (await findHead(repository))?.tree;
  const manifests = tree === undefined ? null : await openTree(scope, tree);
  const frameworks = new Set<string>();
  for (const [name, manifest, sign] of frameworkSigns)
    if (sign.test((await manifests?.read(manifest)) ?? '')) frameworks.add(name);
  return { frameworks: [...frameworks], paths: nearestTests(files, paths, request) };
}

// What a project is made with, how it is built and tested, and what to beware of.
import { formatCommand } from '@shared/domain/command-line';
import type { Check, ProjectFacts } from '@shared/domain/project';
import type { FileEntry } from '../catalog/entry';
import { countLanguages } from '../detection/languages';
import type { ManifestFolder } from '../detection/manifest-folder';
import type { View } from '../view';
import { frameworks } from './frameworks';
import type { Layout } from './layout';
import type { Described, Manifest } from './manifests';
import { type Fact, largest } from './structure';
import { countLines, lineOf, listOf, shorten, textOf } from './text';

const MAX_LANGUAGES = 5;
/** A language below this share of the code is a helper script or two. */
const MIN_LANGUAGE_SHARE = 0.02;
const MAX_FRAMEWORKS = 6;
const MAX_MANIFESTS = 6;
const MAX_LIST_LENGTH = 420;
const MAX_CI_FILES = 3;
const MAX_LARGE_FILES = 3;
/** More than a small model reads at once. */
const LARGE_FILE_LINES = 1500;

const ciFile =
  /^(\.github\/workflows\/[^/]+\.ya?ml|\.gitlab-ci\.yml|\.circleci\/config\.yml|\.ci\/[^/]+|Jenkinsfile|azure-pipelines\.yml|\.travis\.yml)$/;
const guideFile = /^(\.github\/|docs?\/)?(contributing|develop(ing|ment|ers)|hacking)\.(md|rst|txt)$/i;
const installScripts = ['preinstall', 'install', 'postinstall'];
const lockfiles = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'];

/** The files that can show a build tool or a check's program, best first. */
const evidenceOfTool: [tool: RegExp, files: RegExp[]][] = [
  [/^(npm|pnpm|yarn|bun)$/, [/^package\.json$/i]],
  [/^cargo$/, [/^cargo\.toml$/i]],
  [/^go$/, [/^go\.mod$/i]],
  [/mvn|maven/, [/^pom\.xml$/i]],
  [/gradle/, [/^(build|settings)\.gradle/i]],
  [/^make$/, [/^(gnu)?makefile$/i]],
  [
    /^(py|uv|poetry|pdm|pipenv)/,
    [/^(\.?pytest\.\w+|pyproject\.toml)$/i, /^(setup\.(cfg|py)|tox\.ini|pipfile|.*\.py)$/i],
  ],
];

export interface Survey {
  view: View;
  layout: Layout;
  root: Described;
  modules: Described[];
  detected: ProjectFacts;
  /** With the ignored files, as lockfiles can be. */
  topFolder: ManifestFolder;
}

function fileOfTool({ view, layout }: Survey, tool: string): FileEntry | undefined {
  const atTop = view.files.filter(({ path }) => !path.includes('/'));
  const [, patterns = []] = evidenceOfTool.find(([pattern]) => pattern.test(tool)) ?? [];
  return patterns.map((pattern) => atTop.find(({ path }) => pattern.test(path))).find(Boolean) ?? layout.tests[0];
}

function lineOfDependency({ text }: Manifest, name: string): number | undefined {
  return lineOf(text, `"${name}":`, `\n${name} =`, `"${name}`, name);
}

function frameworkFacts({ root, modules }: Survey): Fact[] {
  const manifests = [root, ...modules].flatMap(({ declared }) => declared);
  const found = Object.entries(frameworks).flatMap(([subject, pattern]): Fact[] => {
    for (const manifest of manifests) {
      const name = [...manifest.runtime, ...manifest.development].find((candidate) => pattern.test(candidate));
      if (name) {
        const line = lineOfDependency(manifest, name);
        return [{ section: 'stack', subject, text: '', note: 'framework', path: manifest.path, line }];
      }
    }
    return [];
  });
  return found.slice(0, MAX_FRAMEWORKS);
}

export function stackFacts(survey: Survey): Fact[] {
  const { view, root, detected } = survey;
  const section = 'stack';
  const byEnding = Map.groupBy(root.code, ({ path }) => path.slice(path.lastIndexOf('.')));
  const filesOf = (language: string): FileEntry[] =>
    [...byEnding].flatMap(([ending, files]) => (countLanguages([`file${ending}`])[0]?.name === language ? files : []));
  const languages = detected.languages
    .map(({ name }) => ({ name, files: filesOf(name) }))
    .filter(({ files }) => files.length > root.code.length * MIN_LANGUAGE_SHARE)
    .sort((one, other) => other.files.length - one.files.length)
    .slice(0, MAX_LANGUAGES)
    .map(({ name, files }): Fact => {
      const path = largest(files)?.path ?? '';
      return { section, subject: name, text: '', note: 'files', count: files.length, path };
    });
  const versions = root.declared.flatMap(({ version: [subject, version] = ['', undefined], path, text }): Fact[] =>
    version ? [{ section, subject, text: shorten(version), note: 'version', path, line: lineOf(text, version) }] : [],
  );
  const tools = detected.buildTools.map((subject): Fact => {
    return { section, subject, text: '', note: 'buildTool', path: fileOfTool(survey, subject)?.path ?? '' };
  });
  const dockerfile = view.get('Dockerfile');
  const image = dockerfile && [...textOf(view, dockerfile).matchAll(/^FROM +(?:--\S+ +)*(\S+)/gim)].at(-1)?.[1];
  const container: Fact[] = image
    ? [{ section, subject: 'Docker', text: shorten(image), note: 'container', path: 'Dockerfile' }]
    : [];
  return [...languages, ...versions, ...frameworkFacts(survey), ...tools, ...container];
}

export function dependencyFacts({ root, modules }: Survey): Fact[] {
  const manifests = [root, ...modules].flatMap(({ declared }) => declared);
  const own = new Set(manifests.map(({ name }) => name));
  function listed(manifest: Manifest, note: 'runtime' | 'development'): Fact[] {
    const names = [...new Set(manifest[note])].filter((name) => !own.has(name));
    const [first] = names;
    if (!first) return [];
    const text = listOf(
      names.filter((name) => !name.startsWith('@types/')),
      MAX_LIST_LENGTH,
    );
    const line = lineOfDependency(manifest, first);
    const subject = manifest.name ?? manifest.path;
    return [{ section: 'dependencies', subject, text, note, count: names.length, path: manifest.path, line }];
  }
  return [
    ...manifests.flatMap((manifest) => listed(manifest, 'runtime')).slice(0, MAX_MANIFESTS),
    ...root.declared.flatMap((manifest) => listed(manifest, 'development')),
  ];
}

function scriptOf({ declared }: Described, name: string): { text: string; path: string; line?: number } | undefined {
  const manifest = declared.find(({ scripts }) => typeof scripts?.[name] === 'string');
  if (!manifest) return undefined;
  const line = lineOf(manifest.text, `"${name}":`);
  return { text: shorten(String(manifest.scripts?.[name])), path: manifest.path, line };
}

function checkFact(survey: Survey, check: Check): Fact {
  const { view, root } = survey;
  const [file, target] = [fileOfTool(survey, check.program), check.args.at(-1) ?? ''];
  const script = file && /package\.json/i.test(file.path) ? scriptOf(root, target) : undefined;
  const line = file && lineOf(textOf(view, file), `\n${target}:`, '[tool.pytest');
  const place = { path: file?.path ?? '', line };
  return { section: 'build', subject: formatCommand(check), note: check.kind, text: '', ...place, ...script };
}

export function buildFacts(survey: Survey): Fact[] {
  const { view, layout, root, detected } = survey;
  const section = 'build';
  const starts = ['dev', 'start'].flatMap((name): Fact[] => {
    const script = scriptOf(root, name);
    return script ? [{ section, subject: `${detected.buildTools[0]} run ${name}`, note: 'start', ...script }] : [];
  });
  const test = largest(layout.tests);
  const named = (pattern: RegExp, note: 'ci' | 'guide'): Fact[] =>
    view.files
      .filter(({ path }) => pattern.test(path))
      .sort((one, other) => Number(/ci|test/.test(other.path.slice(1))) - Number(/ci|test/.test(one.path.slice(1))))
      .slice(0, MAX_CI_FILES)
      .map(({ path }) => ({ section, subject: '', text: '', note, path }));
  return [
    ...detected.checks.map((check) => checkFact(survey, check)),
    ...starts,
    ...(test
      ? [{ section, subject: '', text: '', note: 'tests', count: layout.tests.length, path: test.path } as const]
      : []),
    ...named(ciFile, 'ci'),
    ...named(guideFile, 'guide'),
  ];
}

export function riskFacts({ view, layout, root, modules, detected, topFolder }: Survey): Fact[] {
  // What is missing has no file, so it points to where it would be declared.
  const anchor = root.manifests[0] ?? root.readme ?? largest(root.code);
  const risk = (note: Fact['note'], more: Partial<Fact> = {}): Fact[] => [
    { section: 'risks', subject: '', text: '', note, path: anchor?.path ?? '', ...more },
  ];
  const node = root.declared.find(({ scripts }) => scripts);
  const isUnpinned = node && node.runtime.length + node.development.length > 0 && !topFolder.find(...lockfiles);
  const hasTestCommand = detected.checks.some(({ kind }) => kind === 'test');
  const large = root.code
    .toSorted((one, other) => other.size - one.size)
    .slice(0, MAX_LARGE_FILES)
    .map((file) => ({ path: file.path, count: countLines(textOf(view, file)) }))
    .filter(({ count }) => count >= LARGE_FILE_LINES);
  return [
    [root, ...modules].flatMap(({ problems }) =>
      problems.flatMap(({ path, message }) => risk('brokenManifest', { path, text: shorten(message) })),
    ),
    hasTestCommand ? [] : risk(layout.tests.length > 0 ? 'noTestCommand' : 'noTests'),
    view.files.some(({ path }) => ciFile.test(path)) ? [] : risk('noCi'),
    isUnpinned ? risk('noLockfile', { path: node.path }) : [],
    installScripts.flatMap((name) => (scriptOf(root, name) ? risk('installScript', scriptOf(root, name)) : [])),
    large.flatMap((file) => risk('largeFile', file)),
  ].flat();
}

import path from 'node:path';
import { isJsonObject } from '@shared/domain/json-values';
import type { FileEntry } from '../catalog/entry';
import { field, ManifestFolder } from '../detection/manifest-folder';
import type { View } from '../view';
import { type Module, nameOf } from './layout';
import { textOf } from './text';

interface Declared {
  name?: string;
  description?: string;
  /** Of the language or its runtime, such as `['Node.js', '>=20']`. */
  version?: [of: string, version: string | undefined];
  runtime: string[];
  development: string[];
  /** Paths from the manifest's folder, without an ending where the manifest names a module. */
  entries?: string[];
  scripts?: Record<string, unknown>;
}

export interface Manifest extends Declared {
  path: string;
  text: string;
}

const stringOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const keysOf = (value: unknown): string[] => (isJsonObject(value) ? Object.keys(value) : []);
const valuesOf = (value: unknown): unknown[] => (isJsonObject(value) ? Object.values(value) : [value].flat());
const stringsOf = (value: unknown): string[] => valuesOf(value).flatMap((item) => stringOf(item) ?? []);
const captures = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, one = '']) => one);
const requirementNames = (lines: string[]): string[] =>
  lines.flatMap((line) => /^\s*(\w[\w.-]*)/.exec(line)?.[1] ?? []);

function ofNode(json: unknown): Declared {
  const scripts = field(json, 'scripts');
  return {
    name: stringOf(field(json, 'name')),
    description: stringOf(field(json, 'description')),
    version: ['Node.js', stringOf(field(json, 'engines', 'node'))],
    runtime: [...keysOf(field(json, 'dependencies')), ...keysOf(field(json, 'peerDependencies'))],
    development: keysOf(field(json, 'devDependencies')),
    entries: [...stringsOf(field(json, 'bin')), ...stringsOf(field(json, 'main'))],
    scripts: isJsonObject(scripts) ? scripts : {},
  };
}

function ofCargo(toml: unknown): Declared {
  const own = (key: string): string | undefined =>
    stringOf(field(toml, 'package', key)) ?? stringOf(field(toml, 'workspace', 'package', key));
  return {
    name: own('name'),
    description: own('description'),
    version: ['Rust', own('rust-version')],
    runtime: [...keysOf(field(toml, 'dependencies')), ...keysOf(field(toml, 'workspace', 'dependencies'))],
    development: keysOf(field(toml, 'dev-dependencies')),
    entries: [field(toml, 'bin')].flat().flatMap((bin) => stringOf(field(bin, 'path')) ?? []),
  };
}

function ofPython(toml: unknown): Declared {
  const [project, poetry] = [field(toml, 'project'), field(toml, 'tool', 'poetry')];
  const own = (key: string): unknown => field(project, key) ?? field(poetry, key);
  const grouped = valuesOf(field(toml, 'dependency-groups')).flatMap((group) => stringsOf(group));
  return {
    name: stringOf(own('name')),
    description: stringOf(own('description')),
    version: ['Python', stringOf(field(project, 'requires-python') ?? field(poetry, 'dependencies', 'python'))],
    runtime: [
      ...requirementNames(stringsOf(field(project, 'dependencies'))),
      ...keysOf(field(poetry, 'dependencies')).filter((name) => name !== 'python'),
    ],
    development: [
      ...requirementNames(grouped),
      ...valuesOf(field(poetry, 'group')).flatMap((group) => keysOf(field(group, 'dependencies'))),
    ],
    entries: stringsOf(own('scripts')).map((target) => target.replace(/:.*/, '').replaceAll('.', '/')),
  };
}

function ofGo(text: string): Declared {
  return {
    name: /^module (\S+)/m.exec(text)?.[1],
    version: ['Go', /^go (\S+)/m.exec(text)?.[1]],
    runtime: captures(text, /^(?:require |[\t ]+)([\w./~-]+) v\S+[ \t]*$/gm),
    development: [],
  };
}

function ofMaven(text: string): Declared {
  const tag = (xml: string, name: string): string | undefined => new RegExp(`<${name}>([^<]*)<`).exec(xml)?.[1]?.trim();
  const [head = '', ...rest] = text.replace(/<parent>[^]*?<\/parent>/, '').split('<dependency>');
  const declared = rest.map((xml) => xml.split('</dependency>', 1)[0] ?? '');
  const names = (forTests: boolean): string[] =>
    declared.flatMap((xml) => ((tag(xml, 'scope') === 'test') === forTests ? (tag(xml, 'artifactId') ?? []) : []));
  return {
    name: tag(head, 'artifactId'),
    description: tag(head, 'description'),
    version: ['Java', tag(text, 'java.version') ?? tag(text, 'maven.compiler.release')],
    runtime: names(false),
    development: names(true),
  };
}

function ofGradle(text: string): Declared {
  return {
    runtime: captures(text, /^[ \t]*(?:implementation|api|runtimeOnly)[ (]+["'][^:"'\n]+:([^:"'\n]+)/gm),
    development: captures(text, /^[ \t]*test\w+[ (]+["'][^:"'\n]+:([^:"'\n]+)/gm),
  };
}

async function declaredIn(folder: ManifestFolder, file: FileEntry, text: string): Promise<Declared> {
  const name = nameOf(file).toLowerCase();
  if (name === 'package.json') return ofNode(await folder.json(name));
  if (name === 'cargo.toml') return ofCargo(await folder.toml(name));
  if (name === 'pyproject.toml') return ofPython(await folder.toml(name));
  if (name === 'go.mod') return ofGo(text);
  if (name === 'pom.xml') return ofMaven(text);
  return name === 'requirements.txt'
    ? { runtime: requirementNames(text.split('\n')), development: [] }
    : ofGradle(text);
}

export interface Described extends Module {
  declared: Manifest[];
  /** Manifests that could not be read, each with the cause. */
  problems: { path: string; message: string }[];
}

export async function describeModule(view: View, module: Module): Promise<Described> {
  if (module.manifests.length === 0) return { ...module, declared: [], problems: [] };
  const folder = await ManifestFolder.open(path.join(view.root, module.folder));
  const declared: Manifest[] = [];
  for (const file of module.manifests) {
    const text = textOf(view, file);
    declared.push({ ...(await declaredIn(folder, file, text)), path: file.path, text });
  }
  const problems = folder.problems.map((problem) => ({
    ...problem,
    path: path.posix.join(module.folder, problem.path),
  }));
  return { ...module, declared, problems };
}

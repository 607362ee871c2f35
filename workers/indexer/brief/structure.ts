// What a project is for, what parts it has, and how they use one another.
import path from 'node:path';
import type { Claim } from '@shared/domain/brief';
import type { FileEntry } from '../catalog/entry';
import { Modules } from '../context/modules';
import type { Patience } from '../context/patience';
import { outlineOf } from '../symbols';
import type { View } from '../view';
import { type Module, nameOf } from './layout';
import type { Described } from './manifests';
import { lineOf, listOf, type Quote, quoteModuleComment, quoteReadme, shorten, textOf } from './text';

export type Fact = Omit<Claim, 'source'>;

/** A description with more of its words in the README's says the same. */
const REPEATED_SHARE = 2 / 3;
const MAX_ENTRY_POINTS = 6;
const MAX_MODULE_QUOTE_LENGTH = 160;
const MAX_NAMED_PARTS = 6;
/** Imports are sampled: this many files of each module always, and more for as long as time allows. */
const MIN_SAMPLED_FILES = 2;
const MAX_SAMPLED_FILES = 12;
/** Larger files take a thread to parse. */
const MAX_SAMPLED_BYTES = 48 * 1024;

const frontFile = /^(index|main|lib|mod|doc|__init__|__main__|app)\.\w+$/i;
const programFile = /(^|\/)(main\.(go|rs|py|c|cc|cpp|ts|js)|__main__\.py|manage\.py|(Main|\w+Application)\.(java|kt))$/;
const depthOf = (file: FileEntry): number => file.path.split('/').length;

export function largest(files: FileEntry[]): FileEntry | undefined {
  return files.reduce<FileEntry | undefined>((best, file) => (best && best.size >= file.size ? best : file), undefined);
}

/** The file that a reader would open first. */
export function frontOf({ code }: Module): FileEntry | undefined {
  const top = code.reduce((least, file) => Math.min(least, depthOf(file)), Infinity);
  const near = code.filter((file) => depthOf(file) <= top + 1).sort((one, other) => depthOf(one) - depthOf(other));
  const isOwn = (file: FileEntry): boolean => depthOf(file) === top || /\/src\/[^/]+$/.test(file.path);
  return near.find((file) => frontFile.test(nameOf(file)) && isOwn(file)) ?? largest(near.filter(isOwn));
}

function quoteManifest({ declared }: Described): Quote | undefined {
  const { description, path: file = '', text = '' } = declared.find((manifest) => manifest.description?.trim()) ?? {};
  return description ? { text: shorten(description), path: file, line: lineOf(text, 'description') ?? 1 } : undefined;
}

export function purposeFacts(view: View, root: Described): Fact[] {
  const [readme, manifest] = [root.readme && quoteReadme(view, root.readme), quoteManifest(root)];
  const wordsOf = (quote?: Quote): Set<string> => new Set(quote?.text.toLowerCase().match(/\p{L}+/gu));
  const [said, added] = [wordsOf(readme), [...wordsOf(manifest)]];
  const repeats = added.filter((word) => said.has(word)).length > added.length * REPEATED_SHARE;
  return [readme, repeats ? undefined : manifest].flatMap((quote) =>
    quote ? { section: 'purpose' as const, subject: '', ...quote } : [],
  );
}

/** For a module that nobody has described, its largest parts say most. */
function nameParts({ folder, code }: Module): string {
  const sizes = new Map<string, number>();
  for (const file of code) {
    const [part = ''] = /^[^/]+\/?/.exec(file.path.slice(folder.length + 1).replace(/^src\//, '')) ?? [];
    sizes.set(part, (sizes.get(part) ?? 0) + file.size);
  }
  const parts = [...sizes].sort(([, one], [, other]) => other - one).map(([part]) => part);
  return [...parts.slice(0, MAX_NAMED_PARTS), ...(parts.length > MAX_NAMED_PARTS ? ['…'] : [])].join(', ');
}

export function moduleFact(view: View, module: Described): Fact[] {
  const front = frontOf(module);
  if (!front) return [];
  const quote =
    quoteManifest(module) ?? (module.readme && quoteReadme(view, module.readme)) ?? quoteModuleComment(view, front);
  const text = shorten(quote?.text ?? nameParts(module), MAX_MODULE_QUOTE_LENGTH);
  const [subject, count] = [`${module.folder}/`, module.code.length];
  return [{ section: 'modules', subject, note: 'files', count, path: front.path, ...quote, text }];
}

/** A manifest often names what is built, such as `dist/cli/index.js`, or a Python module. */
function sourceOfEntry(view: View, { folder, code }: Module, entry: string): FileEntry | undefined {
  const written = path.posix.normalize(entry);
  const stem = written.replace(/^(dist|build|lib|out)\//, '').replace(/\.\w+$/, '');
  const stems = ['', 'src'].flatMap((base) =>
    [stem, `${stem}/__init__`].map((end) => path.posix.join(folder, base, end)),
  );
  return (
    view.get(path.posix.join(folder, written)) ?? code.find((file) => stems.includes(file.path.replace(/\.\w+$/, '')))
  );
}

export function entryPointsOf(view: View, root: Described, modules: Described[]): FileEntry[] {
  const declared = [root, ...modules].flatMap((module) =>
    module.declared.flatMap(({ entries = [] }) => entries.flatMap((entry) => sourceOfEntry(view, module, entry) ?? [])),
  );
  const named = root.code
    .filter((file) => programFile.test(file.path))
    .sort((one, other) => depthOf(one) - depthOf(other));
  return [...new Set([...declared, ...named])].slice(0, MAX_ENTRY_POINTS);
}

interface Uses {
  /** By the folder of the module that is used. */
  counts: Map<string, number>;
  evidence?: { path: string; line?: number };
}

/** Packages say in their manifests which of the others they use. */
function declaredUses({ declared }: Described, modules: Described[]): Uses {
  const uses: Uses = { counts: new Map() };
  for (const { runtime, path: file, text } of declared) {
    for (const other of modules) {
      const { name } = other.declared.find((manifest) => manifest.name && runtime.includes(manifest.name)) ?? {};
      if (!name) continue;
      uses.counts.set(other.folder, 1);
      uses.evidence ??= { path: file, line: lineOf(text, `"${name}"`, `\n${name} =`, name) };
    }
  }
  return uses;
}

/** Spread over the module, since neighbours import the same. */
function sampleOf(module: Module): FileEntry[] {
  const front = frontOf(module);
  const small = module.code.filter((file) => file.size <= MAX_SAMPLED_BYTES);
  const stride = Math.ceil(small.length / MAX_SAMPLED_FILES);
  return [...new Set([...small.filter((file) => file === front), ...small.filter((_, place) => place % stride === 0)])];
}

export async function usesFacts(view: View, modules: Described[], patience: Patience): Promise<Fact[]> {
  if (modules.length < 2) return [];
  const resolver = await Modules.of(view, patience);
  const innermostFirst = modules.toSorted((one, other) => other.folder.length - one.folder.length);
  const ownerOf = (file: string): string | undefined =>
    innermostFirst.find(({ folder }) => file.startsWith(`${folder}/`))?.folder;
  const surveys = modules.map((module) => {
    const uses = declaredUses(module, modules);
    const isDeclared = module.declared.some(({ name }) => name);
    return { module, uses, sample: isDeclared ? [] : sampleOf(module) };
  });

  for (let round = 0; round < MAX_SAMPLED_FILES && (round < MIN_SAMPLED_FILES || !patience.isOver); round++) {
    for (const { module, uses, sample } of surveys) {
      const file = sample[round];
      if (!file) continue;
      for (const written of (await outlineOf(view, file)).imports) {
        const [used, ambiguous] = new Set(resolver.importedBy(file.path, written).map(ownerOf));
        if (!used || ambiguous || used === module.folder) continue;
        uses.counts.set(used, (uses.counts.get(used) ?? 0) + 1);
        uses.evidence ??= { path: file.path, line: lineOf(textOf(view, file), written) };
      }
    }
  }
  return surveys.flatMap(({ module, uses: { counts, evidence } }): Fact[] => {
    const used = [...counts].sort(([, one], [, other]) => other - one).map(([folder]) => `${folder}/`);
    const text = listOf(used);
    return evidence ? [{ section: 'dataFlow', subject: `${module.folder}/`, note: 'uses', text, ...evidence }] : [];
  });
}

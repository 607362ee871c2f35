// What `@` offers, in the window and in the terminal alike.
import { type MentionKind, type OpenMention, writeMention } from '../domain/mentions';
import type { Definition, FoundFile } from '../domain/search';
import type { Remote } from '../rpc/peer';
import type { BrokerProtocol } from './index';

type Broker = Remote<BrokerProtocol>;
type Where = { projectId: string; taskId?: string };

/** With a kind named, and of each kind where none is. */
const [MAX_OF_ONE_KIND, MAX_OF_EACH_KIND] = [30, 6];
/** The index knows no folders, so they are taken from this many matching files. */
const FILES_FOR_FOLDERS = 200;

export interface MentionSuggestion {
  kind: MentionKind;
  label: string;
  hint: string;
  /** It replaces what is being typed. */
  text: string;
}

function ofPath(kind: 'file' | 'folder', path: string): MentionSuggestion {
  const nameStart = path.lastIndexOf('/') + 1;
  const slash = kind === 'folder' ? '/' : '';
  return {
    kind,
    label: path.slice(nameStart) + slash,
    hint: path.slice(0, nameStart),
    text: writeMention(path + slash),
  };
}

function foldersOf(files: FoundFile[], query: string): string[] {
  const wanted = query.toLowerCase().replace(/\/$/, '');
  const folders = files.flatMap(({ path }) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)));
  const matching = [...new Set(folders)].filter((folder) => folder.toLowerCase().includes(wanted));
  return matching.sort((one, other) => one.length - other.length);
}

export async function suggestPaths(broker: Broker, where: Where, mention: OpenMention): Promise<MentionSuggestion[]> {
  const { kind, query } = mention;
  if (kind === 'symbol' || kind === 'terminal' || (!kind && !query) || /:\d/.test(query)) return [];
  const found = await broker.call('search.files', { ...where, query, limit: FILES_FOR_FOLDERS });
  const folders = kind === 'file' ? [] : foldersOf(found, query).map((path) => ofPath('folder', path));
  const files = kind === 'folder' ? [] : found.map(({ path }) => ofPath('file', path));
  if (kind) return [...folders, ...files].slice(0, MAX_OF_ONE_KIND);
  return [...files.slice(0, MAX_OF_EACH_KIND), ...folders.slice(0, MAX_OF_EACH_KIND / 2)];
}

const fullName = ({ name, parent }: Definition): string => (parent ? `${parent}.${name}` : name);

async function suggestTerminals(broker: Broker, { projectId }: Where, query: string): Promise<MentionSuggestion[]> {
  const { terminals } = await broker.call('terminals.list', { projectId });
  return terminals
    .filter(({ name }) => name.includes(query))
    .map(({ name, program, cwd }) => ({
      kind: 'terminal',
      label: name,
      hint: program ?? cwd,
      text: writeMention(name, 'terminal'),
    }));
}

/** Apart from the paths, which should not wait for a project that is still being parsed. */
export async function suggestNames(
  broker: Broker,
  where: Where,
  { kind, query }: OpenMention,
): Promise<MentionSuggestion[]> {
  if (kind === 'terminal') return suggestTerminals(broker, where, query);
  if (kind ? kind !== 'symbol' || !query : !/^[\w$]{2,}$/.test(query)) return [];
  const found = await broker.call('search.symbols', { ...where, query, limit: MAX_OF_ONE_KIND });
  const definitions = found.filter((each) => each.kind !== 'heading' && each.kind !== 'key');
  return definitions.slice(0, kind ? MAX_OF_ONE_KIND : MAX_OF_EACH_KIND).map((definition) => {
    const { path, line, endLine } = definition;
    const label = fullName(definition);
    const isUnique = definitions.every(
      (other) => other === definition || (fullName(other) !== label && other.name !== label),
    );
    const text =
      isUnique && !label.includes('"') ? writeMention(label, 'symbol') : writeMention(`${path}:${line}-${endLine}`);
    return { kind: 'symbol', label, hint: `${path}:${line}`, text };
  });
}

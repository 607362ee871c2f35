import path from 'node:path';
import { clipMiddle } from '@shared/domain/clip';
import type { Instance } from '@shared/workers/exec-evaluation';
import { statOf } from '../files/entry';
import { badFile, type FileRecord, readRecords } from './records';

/** Under the bound on a request, with room for the words around it. */
const MAX_STATEMENT_LENGTH = 48_000;

const forms = {
  instance_id: [/^\w[\w.-]{0,199}$/, 'letters, digits, ".", "-" and "_"'],
  repo: [/^\w[\w.-]*\/(?!\.+$)[\w.-]+$/, 'of the form owner/name'],
  base_commit: [/^([\da-f]{40}|[\da-f]{64})$/i, "a commit's whole hash"],
  problem_statement: [/\S/, 'text'],
} as const;

function toInstance(file: string, { fields, place }: FileRecord): Instance {
  const field = (name: keyof typeof forms): string => {
    const [[pattern, form], value] = [forms[name], fields[name]];
    if (typeof value === 'string' && pattern.test(value.trim())) return value.trim();
    const cause = `"${name}" of ${place} is ${value === undefined ? 'missing' : `not ${form}`}`;
    throw badFile(file, cause, `Each instance needs ${Object.keys(forms).join(', ')}.`);
  };
  return {
    id: field('instance_id'),
    repository: field('repo'),
    commit: field('base_commit').toLowerCase(),
    statement: clipMiddle(field('problem_statement'), MAX_STATEMENT_LENGTH),
  };
}

async function load(file: string): Promise<Map<string, Instance>> {
  const instances = new Map<string, Instance>();
  for (const record of await readRecords(file)) {
    const instance = toInstance(file, record);
    if (instances.has(instance.id))
      throw badFile(file, `${record.place} repeats the id ${instance.id}`, 'Keep one of the two.');
    instances.set(instance.id, instance);
  }
  if (instances.size === 0) throw badFile(file, 'it holds no instance', 'Name a file of SWE-bench instances.');
  return instances;
}

/** A worker serves one run, and so one file. */
let loaded: Promise<Map<string, Instance>> | undefined;

export async function listInstances(file: string): Promise<string[]> {
  return [...(await (loaded = load(file))).keys()];
}

export async function readInstance(file: string, id: string): Promise<Instance> {
  const instance = (await (loaded ??= load(file))).get(id);
  if (instance) return instance;
  throw badFile(file, `it no longer holds ${id}`, 'Put it back, or start a new run.');
}

export async function findClone(folder: string, repository: string): Promise<string | null> {
  const names = [repository.replace('/', '__'), repository, path.posix.basename(repository)];
  for (const clone of names.flatMap((name) => [path.join(folder, name), path.join(folder, `${name}.git`)])) {
    // The second is a bare clone's.
    if ((await statOf(path.join(clone, '.git'))) || (await statOf(path.join(clone, 'HEAD')))) return clone;
  }
  return null;
}

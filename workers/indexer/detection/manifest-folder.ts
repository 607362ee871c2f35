import { readdir, readFile, stat } from 'node:fs/promises';
import { isJsonObject } from '@shared/domain/json-values';
import type { ProjectFacts } from '@shared/domain/project';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import { readJsonValue } from '@shared/domain/json-file';
import { parse as parseToml, TomlError } from 'smol-toml';

/** A generated Makefile can reach a few megabytes; no manifest comes near this. */
const MAX_MANIFEST_BYTES = 8 * 1024 * 1024;

/** The value at a path of keys, in any letter case, or undefined. */
export function field(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((table, key) => {
    if (!isJsonObject(table)) return undefined;
    return table[key] ?? Object.entries(table).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
  }, value);
}

export function readJson(text: string): unknown {
  const { value, fault } = readJsonValue(text);
  if (fault) {
    const cause = fault.code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    throw new Error(`Line ${fault.line} is not valid JSON: ${cause}.`);
  }
  if (!isJsonObject(value)) throw new Error('Line 1 must begin a JSON object.');
  return value;
}

function readToml(text: string): unknown {
  try {
    return parseToml(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.replace(/^Invalid TOML document: |\n.*/gs, '');
    throw new Error(`Line ${error.line} is not valid TOML: ${cause}.`, { cause: error });
  }
}

/** Undefined for what is not a file. Throws the cause where it cannot be read. */
export async function readText(absolute: string, maxBytes = MAX_MANIFEST_BYTES): Promise<string | undefined> {
  const entry = await stat(absolute);
  if (!entry.isFile()) return undefined;
  if (entry.size > maxBytes) throw new Error(`It is larger than ${maxBytes / 2 ** 20} MB.`);
  const text = new TextDecoder().decode(await readFile(absolute));
  if (text.includes('\0')) throw new Error('Line 1 is not UTF-8 text. Save the file as UTF-8.');
  return text;
}

/**
 * The files directly in one folder, found in any letter case and whether or not they are ignored, as lockfiles can be.
 * A file that is absent or broken reads as undefined, and a broken one is added to `problems`.
 */
export class ManifestFolder {
  readonly problems: ProjectFacts['problems'] = [];

  private constructor(
    readonly path: string,
    private readonly names: string[],
  ) {}

  static async open(path: string, mayRead: (name: string) => boolean = () => true): Promise<ManifestFolder> {
    return new ManifestFolder(path, (await readdir(path)).filter(mayRead));
  }

  /** The first of these files that is there, as it is spelt on disk. */
  find(...candidates: string[]): string | undefined {
    const spelling = (wanted: string): string | undefined =>
      this.names.includes(wanted) ? wanted : this.names.find((name) => name.toLowerCase() === wanted.toLowerCase());
    return candidates.map(spelling).find(Boolean);
  }

  text(name: string): Promise<string | undefined> {
    return this.read(name, (text) => text);
  }

  json(name: string): Promise<unknown> {
    return this.read(name, readJson);
  }

  toml(name: string): Promise<unknown> {
    return this.read(name, readToml);
  }

  private async read<Value>(wanted: string, parse: (text: string) => Value): Promise<Value | undefined> {
    const name = this.find(wanted);
    if (!name) return undefined;
    try {
      const text = await readText((await resolveWorkspacePath(this.path, name)).absolute);
      return text === undefined ? undefined : parse(text);
    } catch (error) {
      this.problems.push({ path: name, message: (error as Error).message });
      return undefined;
    }
  }
}

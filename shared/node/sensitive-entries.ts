import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { FAILSAFE_SCHEMA, loadAll } from 'js-yaml';
import { parse as parseJson, type ParseError } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { decodeText } from '../domain/attachment-rules';

/** Files of settings are a few kilobytes. A larger one is read this far. */
const MAX_FILE_BYTES = 256 * 1024;
/** YAML's aliases can make a small file endless. */
const MAX_NODES = 5000;
const MAX_DEPTH = 20;

export interface SensitiveEntry {
  /** With its sections or parents, as in `database.password`. Null for text that is all value, such as a key's line. */
  name: string | null;
  value: string;
  /** It stands in a comment, as an earlier password often does. */
  isComment?: boolean;
}

function entriesOfTree(tree: unknown): SensitiveEntry[] {
  const entries: SensitiveEntry[] = [];
  let nodes = 0;
  function visit(node: unknown, names: string[]): void {
    if (typeof node !== 'object' || node === null || node instanceof Date) {
      entries.push({ name: names.join('.') || null, value: String(node ?? '').trim() });
    } else if (names.length < MAX_DEPTH) {
      for (const [name, child] of Object.entries(node)) {
        if (++nodes > MAX_NODES) return;
        visit(child, [...names, name]);
      }
    }
  }
  visit(tree, []);
  return entries;
}

const quoted = String.raw`"(?:\\.|[^"\\])*"|'[^']*'|\x60[^\x60]*\x60`;
/** A section, an assignment whose quoted value may span lines, or any other line. */
const statement = new RegExp(
  String.raw`^[ \t]*(?:\[(?<section>[\w .:"-]{1,80})\][ \t]*$|(?<comment>[#;]{1,9}[ \t]*)?(?:export[ \t]+|set[ \t]+|- )?` +
    String.raw`(?:["']?(?<name>(?://[\w.:@/-]{1,200}:|@[\w-]{1,80}:|\$env:)?[\w.-]{1,80})["']?[ \t]*(?:=(?!=)|:(?= |$))[ \t]*)?` +
    String.raw`(?:(?<quote>${quoted})[ \t]*(?:[#;,][^\n]*)?$|(?<rest>[^\n]*)))`,
  'gms',
);

/**
 * Environment files, ini files, properties, and whatever did not parse as its name promised. The libraries for these
 * keep only what a program would get, and overridden, commented and malformed lines hold secrets too.
 */
function entriesOfLines(text: string): SensitiveEntry[] {
  const entries: SensitiveEntry[] = [];
  let prefix = '';
  for (const { 0: line, groups = {} } of text.matchAll(statement)) {
    const { section, comment, name, quote, rest = '' } = groups;
    const value = quote?.slice(1, -1) ?? rest.replace(/\s[#;].*/, '').trim();
    // The padding at the end of base64 looks like an assignment.
    const isName = name !== undefined && (value !== '' || !/^(?=.*[a-z])(?=.*[A-Z\d])[^_.-]{16,}$/.test(name));
    if (section) prefix = `${section}.`;
    else if (isName) entries.push({ name: prefix + name, value, isComment: Boolean(comment) });
    else if (!comment && line.trim()) entries.push({ name: null, value: name ? line.trim() : value });
  }
  return entries;
}

/** Throws where the text is not what it seems to be. Undefined where it seems to be lines. */
function parseTree(file: string, text: string): unknown {
  if (/\.toml$/i.test(file)) return parseToml(text, { integersAsBigInt: 'asNeeded' });
  if (/\.ya?ml$|\.kube[/\\]config$/i.test(file)) {
    const documents = loadAll(text, null, { schema: FAILSAFE_SCHEMA });
    return documents.length === 1 ? documents[0] : documents;
  }
  const errors: ParseError[] = [];
  const tree: unknown = parseJson(text, errors, { allowTrailingComma: true });
  return errors.length === 0 ? tree : undefined;
}

/** Certificates and public keys are no secrets, and a bundle of them has thousands of lines. */
const publicBlock = /-----BEGIN (CERTIFICATE|PUBLIC KEY)-----[^-]*-----END \1-----/g;

/** The names and values in a sensitive file, which must be an ordinary file. */
export async function readSensitiveEntries(file: string): Promise<SensitiveEntry[]> {
  const bytes = await buffer(createReadStream(file, { end: MAX_FILE_BYTES - 1 }));
  const text = decodeText(bytes)
    .replace(/\r\n?/g, '\n')
    .replace(/:\u00a0/g, ': ')
    .replace(publicBlock, '');
  if (text.includes('\0')) return [];
  try {
    const tree = parseTree(file, text);
    if (typeof tree === 'object') return entriesOfTree(tree);
  } catch {
    // A broken file holds secrets all the same.
  }
  return entriesOfLines(text);
}

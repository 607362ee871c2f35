import fs from 'node:fs/promises';
import { isJsonObject, parseJson } from '@shared/domain/json-values';
import { ForgeError } from '@shared/errors';
import { unlessMissing } from '../files/entry';

/** Several times the whole SWE-bench test set, and it still fits in a string. */
const MAX_FILE_MB = 400;

export interface FileRecord {
  fields: Record<string, unknown>;
  /** For a message: "line 3", or "entry 3". */
  place: string;
}

export function badFile(file: string, cause: string, detail: string): ForgeError {
  return new ForgeError('INVALID_INPUT', `${file} cannot be used: ${cause}.`, { detail, context: { file } });
}

async function readText(file: string): Promise<string> {
  const stats = await unlessMissing(fs.stat(file));
  if (!stats) throw badFile(file, 'there is no such file', 'Name a JSON or JSONL file.');
  if (!stats.isFile()) throw badFile(file, 'it is not a file', 'Name a JSON or JSONL file.');
  if (stats.size > MAX_FILE_MB * 1024 * 1024) throw badFile(file, `it is over ${MAX_FILE_MB} MB`, 'Split it.');
  const bytes = await fs.readFile(file);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw badFile(
      file,
      'it is not UTF-8 text',
      'Save it as JSON or JSONL, in UTF-8. Parquet has to be exported first.',
    );
  }
}

function entriesOf(text: string): { value: unknown; place: string }[] {
  const whole = parseJson(text);
  if (typeof whole === 'object' && whole !== null) {
    const values = 'instance_id' in whole ? [whole] : Object.values(whole);
    return values.map((value: unknown, index) => ({ value, place: `entry ${index + 1}` }));
  }
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, index) => (line.trim() ? { value: parseJson(line), place: `line ${index + 1}` } : []));
}

/** A list, an object of records by their ids, or one record a line. Exports are often JSONL whatever their name. */
export async function readRecords(file: string): Promise<FileRecord[]> {
  return entriesOf(await readText(file)).map(({ value, place }) => {
    if (isJsonObject(value)) return { fields: value, place };
    const cause = place.startsWith('line')
      ? `it is not valid JSON, and ${place} is not a JSON object as in JSONL`
      : `${place} is not an object with an "instance_id"`;
    throw badFile(
      file,
      cause,
      'Give a JSON list of objects, or one object a line, without comments or trailing commas.',
    );
  });
}

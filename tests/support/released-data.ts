// A project and a data folder as a release left them, packed into one JSON file that can be unpacked anywhere.
import fs from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';

export interface ReleasedData {
  schema: string[];
  rows: Record<string, unknown[][]>;
  files: Record<string, string | { base64: string }>;
  /** What the release printed for these command lines. */
  answers: { args: string[]; stdout: string }[];
  taskIds: Record<string, string>;
}

export const releasesFolder = path.resolve(import.meta.dirname, '../fixtures/releases');
export const savedModelOnly = {
  FORGEPILOT_PROVIDER: undefined,
  FORGEPILOT_BASE_URL: undefined,
  FORGEPILOT_MODEL: undefined,
};
const PLACE = '/released';
const DATABASE = 'home/forgepilot.db';
const notStored =
  /^(gitconfig|home\/(forgepilot\.db|backups|reserve|logs|run|indexes|projects|broker\.lock)|.*\.sample$)/;
/** Its hashes cover the paths in it. */
const isAuditLog = (file: string) => file.startsWith('home/audit');

function readFiles(scratch: string): ReleasedData['files'] {
  const entries = fs.readdirSync(scratch, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = entries.map((entry) => path.relative(scratch, path.join(entry.parentPath, entry.name)));
  return Object.fromEntries(
    files
      .filter((file) => !notStored.test(file))
      .map((file) => {
        const bytes = fs.readFileSync(path.join(scratch, file));
        const isBinary = /\/objects\/|\/index$/.test(file) || bytes.includes(0) || isAuditLog(file);
        return [file, isBinary ? { base64: bytes.toString('base64') } : bytes.toString()];
      }),
  );
}

export function pack(scratch: string, known: Pick<ReleasedData, 'answers' | 'taskIds'>): string {
  const database = new Database(path.join(scratch, DATABASE));
  const listing = "SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite_%'";
  const objects = database.prepare<[], { type: string; name: string; sql: string }>(listing).all();
  const tables = objects.filter(({ type }) => type === 'table');
  const rows = Object.fromEntries(
    tables.map(({ name }) => [name, database.prepare(`SELECT * FROM "${name}"`).raw().all()]),
  );
  database.close();
  const data = { schema: objects.map(({ sql }) => sql), rows, files: readFiles(scratch), ...known };
  return JSON.stringify(data).replaceAll(scratch, PLACE) + '\n';
}

export function unpack(name: string, scratch: string): ReleasedData {
  const packed = fs.readFileSync(path.join(releasesFolder, name), 'utf8');
  const data = JSON.parse(packed.replaceAll(PLACE, scratch)) as ReleasedData;
  for (const [file, content] of Object.entries(data.files)) {
    const target = path.join(scratch, file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, typeof content === 'string' ? content : Buffer.from(content.base64, 'base64'));
  }
  const database = new Database(path.join(scratch, DATABASE));
  database.pragma('foreign_keys = OFF');
  for (const statement of data.schema) database.exec(statement);
  for (const [table, rows] of Object.entries(data.rows))
    for (const row of rows) database.prepare(`INSERT INTO "${table}" VALUES (${row.map(() => '?').join()})`).run(row);
  database.close();
  return data;
}

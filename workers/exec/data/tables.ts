// A tenant's rows as JSON lines, for an export. The connection only reads.
import type { Database } from 'better-sqlite3';

type Row = Record<string, unknown>;

const CHUNK_LENGTH = 256 * 1024;

/** A header of a model, and the arguments, address or variables of an MCP server, may hold a key as plain text. */
function withoutKeys(table: string, { tenant, keychainAccount, ...row }: Row): Row {
  const namesIn = (json: unknown): unknown[] => (JSON.parse(String(json)) as Row[]).map(({ name }) => name);
  if (table === 'model_profiles') return { ...row, headers: JSON.stringify(namesIn(row.headers)) };
  return table === 'settings' && String(row.name).startsWith('mcpServers') ? { ...row, value: null } : row;
}

function* linesOf(database: Database, table: string, tenant: string): Generator<Uint8Array> {
  let text = '';
  for (const row of database.prepare<[string], Row>(`SELECT * FROM "${table}" WHERE tenant = ?`).iterate(tenant)) {
    text += `${JSON.stringify(withoutKeys(table, row))}\n`;
    if (text.length < CHUNK_LENGTH) continue;
    yield Buffer.from(text);
    text = '';
  }
  if (text) yield Buffer.from(text);
}

/** All as of one moment. Each table's lines must be read before the next is asked for. */
export async function* tablesOf(file: string, tenant: string): AsyncGenerator<[string, Iterable<Uint8Array>]> {
  const { default: Connection } = await import('better-sqlite3');
  const database = new Connection(file, { readonly: true });
  try {
    database.exec('BEGIN');
    const query = `SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c
      WHERE t.type = 'table' AND c.name = 'tenant' ORDER BY t.name`;
    for (const table of database.prepare<[], string>(query).pluck().all())
      yield [table, linesOf(database, table, tenant)];
  } finally {
    database.close();
  }
}

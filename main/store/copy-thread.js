// Runs in a thread of its own, because reading a whole database would block the broker. It is loaded as text, so it
// can import only Node's modules.
import { createRequire } from 'node:module';
import { parentPort, workerData } from 'node:worker_threads';

const { importer, source, target } = workerData;
const Database = createRequire(importer)('better-sqlite3');

/** By the time that a backup is restored, its queued tasks may have run. Without a mandate, each waits to be resumed. */
function holdQueuedTasks() {
  const copy = new Database(target);
  try {
    if (copy.pragma('table_info(tasks)').length === 0) return;
    copy.exec(`UPDATE tasks SET options = json_remove(options, '$.mandate') WHERE status = 'queued'`);
  } finally {
    copy.close();
  }
}

let database;
try {
  database = new Database(source, { readonly: true });
  // An emptied file passes SQLite's check, but has no pages.
  const isSound =
    database.pragma('page_count', { simple: true }) > 0 &&
    database.pragma('integrity_check(1)', { simple: true }) === 'ok';
  if (!isSound) throw new Database.SqliteError('database disk image is malformed', 'SQLITE_CORRUPT');
  database.prepare('VACUUM INTO ?').run(target);
  holdQueuedTasks();
  parentPort?.postMessage(null);
} catch (error) {
  // An error loses its code on the way.
  const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
  parentPort?.postMessage({ code, message });
} finally {
  database?.close();
}

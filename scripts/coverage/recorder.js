// Runs inside every measured process and thread, and writes down which statements have run.
import { randomUUID } from 'node:crypto';
import { renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** Threads, test runners and processes that a test kills end without notice, so what they reach is saved as they go. */
const SAVE_INTERVAL_MS = 500;

/** @type {() => void} */
export let save = () => {};

/** @returns {Record<string, string[]>} The ids of the statements that have run, by file. */
function reached() {
  /** @type {Record<string, { s: Record<string, number> }>} */
  const files = Reflect.get(globalThis, '__coverage__') ?? {};
  return Object.fromEntries(Object.entries(files).map(([file, { s }]) => [file, Object.keys(s).filter((id) => s[id])]));
}

/** @param {string} folder */
export function recordInto(folder) {
  const file = path.join(folder, randomUUID());
  let saved = '';
  save = () => {
    const current = JSON.stringify(reached());
    if (current === saved) return;
    try {
      writeFileSync(file, current);
      renameSync(file, `${file}.json`);
      saved = current;
    } catch {
      // Some tests forbid a process to write; its earlier counts stand.
    }
  };
  setInterval(save, SAVE_INTERVAL_MS).unref();
  process.on('exit', save);
}

import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { readJson, root } from '../bootstrap/run.js';
import { instrument, isMeasured, measuredFolders } from './counters.js';

/** @typedef {{ file: string, lines: number, missed: number[] }} FileCoverage */

/**
 * @param {string} folder
 * @returns {Map<string, Set<string>>} The ids of the statements that any process ran, by file.
 */
function mergeCounts(folder) {
  const reached = new Map();
  for (const name of readdirSync(folder).filter((name) => name.endsWith('.json'))) {
    for (const [file, ids] of Object.entries(readJson(path.join(folder, name)))) {
      if (!reached.has(file)) reached.set(file, new Set());
      for (const id of ids) reached.get(file).add(id);
    }
  }
  return reached;
}

/**
 * As in Istanbul's reports, a line counts if a statement starts on it. Files that were never loaded count too.
 * @param {string} folder
 * @returns {FileCoverage[]}
 */
export function lineCoverage(folder) {
  const reached = mergeCounts(folder);
  const files = measuredFolders.flatMap((top) =>
    readdirSync(path.join(root, top), { recursive: true, encoding: 'utf8' }).map((file) => path.join(top, file)),
  );
  return files.filter(isMeasured).map((file) => {
    const { statements } = instrument(readFileSync(path.join(root, file), 'utf8'), file);
    const lines = new Set(Object.values(statements).map(({ start }) => start.line));
    const hit = new Set([...(reached.get(file) ?? [])].map((id) => statements[id]?.start.line));
    return { file, lines: lines.size, missed: [...lines].filter((line) => !hit.has(line)) };
  });
}

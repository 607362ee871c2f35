import { lstatSync, type Stats } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';

/**
 * Visits `start` and all below it in a fixed order, following no link, and passing over what vanishes or cannot be
 * read. Sending each file to a thread would cost more than its `lstat`, so it only yields at each folder.
 */
export async function walk(start: string, visit: (file: string, stats: Stats) => void): Promise<void> {
  const pending = [start];
  for (let file = pending.pop(); file !== undefined; file = pending.pop()) {
    let stats: Stats;
    try {
      stats = lstatSync(file);
    } catch {
      continue;
    }
    visit(file, stats);
    if (!stats.isDirectory()) continue;
    for (const name of (await fs.readdir(file).catch(() => [])).sort()) pending.push(file + path.sep + name);
  }
}

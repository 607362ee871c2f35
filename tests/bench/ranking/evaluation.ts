import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { shareOf } from '../../../workers/indexer/context/roles';
import { startIndexer } from '../../support/indexer';
import { createProject } from '../../support/project';
import { plainBm25 } from './plain-bm25';

interface Case {
  repo: string;
  commit: string;
  text: string;
  files: string[];
  /** Each gives the table a row. */
  set?: string;
  language?: string;
}

const methods = ['ForgePilot', 'BM25', 'BM25, code only'];

function folderOf({ repo, commit }: Case) {
  return path.join(process.env.RANKING_REPOSITORIES!, `${path.basename(repo)}-${commit.slice(0, 8)}`);
}

/** `places` count from 1, and 0 is a miss. */
function summarise(places: number[]) {
  const share = (most: number) => (100 * places.filter((place) => place > 0 && place <= most).length) / places.length;
  return `${share(1).toFixed(1)}% / ${share(5).toFixed(1)}%`;
}

test('how often a changed file is first / in the top five', async () => {
  const lines = fs.readFileSync(process.env.RANKING_CASES!, 'utf8').trim().split('\n');
  const cases = lines.map((line) => JSON.parse(line) as Case);
  expect(cases.map(folderOf).filter((folder) => !fs.existsSync(folder))).toEqual([]);
  const indexer = await startIndexer(createProject(onTestFinished, {}, { git: false }));
  const rows = new Map<string, number[][]>();

  for (const [folder, ownCases] of Map.groupBy(cases, folderOf)) {
    const scope = indexer.scope({ root: fs.realpathSync(folder) });
    await indexer.call('updateIndex', { project: scope.project, rebuild: false });
    const baseline = plainBm25(scope.project.root);
    for (const { text, files, set, language } of ownCases) {
      const ranked = await indexer.call('rankFiles', { scope, text, limit: 5, similar: [] });
      const plain = baseline(text);
      const orders = [ranked.map(({ path }) => path), plain, plain.filter((file) => shareOf(file, '') === 1)];
      const places = orders.map((order) => order.findIndex((file) => files.includes(file)) + 1);
      for (const row of new Set(['all', set ?? 'all', [set, language].filter(Boolean).join(', ') || 'all']))
        rows.set(row, [...(rows.get(row) ?? []), places]);
    }
  }

  const table = [...rows.keys()].sort().map((name) => {
    const results = rows.get(name)!;
    const figures = methods.map((method, column) => [method, summarise(results.map((places) => places[column]!))]);
    return [name, { cases: results.length, ...Object.fromEntries(figures) }];
  });
  console.table(Object.fromEntries(table));
});

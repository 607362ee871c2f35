import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import {
  allMatches,
  type Client,
  flagsOf,
  geometricMean,
  medianTime,
  output,
  percentile,
  ripgrep,
  ROUNDS,
  roundTripsDuring,
  textIndexed,
  timed,
} from './search/measure';
import { linux, typescript } from './search/queries';

const root = fs.realpathSync(process.env.BENCH_REPOSITORY!);
const mix = fs.existsSync(path.join(root, 'Kconfig')) ? linux : typescript;
const MEGABYTE = 1024 * 1024;

const open = async ({ call }: Client, folder: string) => (await call('projects.open', { path: folder })).id;
const namesIn = (bytes: Buffer) => bytes.toString().split('\0').slice(0, -1);

async function peakMemory(client: Client) {
  const status = fs.readFileSync(`/proc/${await client.workerPid('indexer', null)}/status`, 'utf8');
  return Number(/VmHWM:\s*(\d+)/.exec(status)![1]) / 1024;
}

test('the index, against ripgrep, cindex and git', async () => {
  const rows: object[] = [];
  const missed: string[] = [];
  function report(figure: string, value: number, limit?: number, against = '') {
    const result = limit === undefined ? '' : value <= limit ? 'met' : 'MISSED';
    if (result === 'MISSED') missed.push(figure);
    rows.push({
      figure,
      value: Number(value.toPrecision(3)),
      'at most': limit === undefined ? '' : Number(limit.toPrecision(3)),
      against,
      result,
    });
    console.log(JSON.stringify(rows.at(-1)));
  }

  const bench = await startBench();
  const { scratch, env } = bench.project;
  let { client } = bench;
  const walked = namesIn(await ripgrep(root, ['--files']));
  const scan = () => ripgrep(root, flagsOf({ query: 'no_such_name_anywhere' }));
  await scan();

  // Building
  const cindex = await timed(() =>
    output(root, 'cindex', [root], { ...env, CSEARCHINDEX: path.join(scratch, 'cindex') }),
  );
  const projectId = await open(client, root);
  await scan();
  const building = timed(() => textIndexed(client, projectId));
  const delays = await roundTripsDuring(client, building);
  report('text index, s', (await building) / 1000, (2 * cindex) / 1000, '2 × cindex');
  const parsing = timed(() => client.call('index.update', { projectId }));
  const laterDelays = await roundTripsDuring(client, parsing);
  report('symbols, s', (await parsing) / 1000);
  report(
    'broker round trip while indexing, p99, ms',
    Math.max(percentile(delays, 0.99), percentile(laterDelays, 0.99)),
    20,
  );
  const status = await client.call('index.status', { projectId });

  // Text
  const leftOut = new Set<string>();
  let corpusBytes = status.bytes;
  for (const { reason } of status.omitted) {
    for (let cursor: string | null = ''; cursor !== null;) {
      const page = await client.call('index.omitted', { projectId, reason, cursor });
      for (const file of page.files) {
        leftOut.add(file.path);
        corpusBytes += file.bytes;
      }
      cursor = page.next;
    }
  }
  report('disk, MB', status.diskBytes / MEGABYTE, corpusBytes / MEGABYTE / 4, 'a quarter of the corpus');
  const sameFiles = new Set(walked.filter((file) => !leftOut.has(file)));
  await scan();
  const scanTime = await medianTime(scan, 5);
  report('a full ripgrep scan, ms', scanTime);
  const queries = [];
  for (const query of [...mix.literal, ...mix.other]) {
    const hasLiteral = mix.literal.includes(query);
    const theirs = [...(await ripgrep(root, flagsOf(query))).toString().matchAll(/^([^\0\n]+)\0(\d+):/gm)];
    const expected = theirs.flatMap(([, file, line]) => (sameFiles.has(file!) ? `${file}:${line}` : []));
    const matches = await allMatches(client, projectId, query);
    const found = matches.flatMap(({ path: file, line }) => (sameFiles.has(file) ? `${file}:${line}` : []));
    expect(found.sort(), query.query).toEqual(expected.sort());
    queries.push({
      query: flagsOf(query)
        .filter((flag) => !/^-[ne]$/.test(flag))
        .join(' '),
      hasLiteral,
      matches: matches.length,
      rg: Math.round(await medianTime(() => ripgrep(root, [...flagsOf(query), ...(hasLiteral ? [] : ['--json'])]))),
      all: Math.round(10 * (await medianTime(() => allMatches(client, projectId, query)))) / 10,
      first100: Math.round(await medianTime(() => allMatches(client, projectId, query, 100))),
    });
  }
  console.table(queries);
  const [literal, others] = [true, false].map((wanted) => queries.filter(({ hasLiteral }) => hasLiteral === wanted));
  report(
    'all matches with a literal, share of ripgrep (geometric mean)',
    geometricMean(literal.map(({ all, rg }) => all / rg)),
    0.1,
  );
  report(
    'other queries, share of their limit (worst)',
    Math.max(...others.map(({ all, rg }) => all / (1.2 * rg + 100))),
    1,
    '1.2 × rg --json + 100 ms',
  );

  // The other queries
  function reportEach(figure: string, times: number[], limit: number, against: string) {
    report(`${figure}, median, ms`, percentile(times, 0.5), limit, against);
    report(`${figure}, worst, ms`, Math.max(...times), limit, against);
  }
  async function timeEach(texts: string[], ask: (text: string) => Promise<unknown>) {
    const times: number[] = [];
    for (const text of texts) times.push(await ask(text).then(() => medianTime(() => ask(text))));
    return times;
  }
  const twentieth = [scanTime / 20, 'a twentieth of a scan'] as const;
  reportEach(
    'first 100 matches',
    literal.map(({ first100 }) => first100),
    ...twentieth,
  );
  reportEach(
    'symbol',
    await timeEach(mix.symbols, (query) => client.call('search.symbols', { projectId, query })),
    ...twentieth,
  );
  reportEach(
    'file name',
    await timeEach(mix.files, (query) => client.call('search.files', { projectId, query })),
    ...twentieth,
  );
  reportEach(
    'context',
    await timeEach(mix.requests, (text) => client.call('search.context', { projectId, text })),
    scanTime / 2,
    'half a scan',
  );
  const [selective] = mix.literal;
  const fromCommandLine = await medianTime(() => bench.run(['search', selective!.query, '-C', root]), 5);
  report('command line, ms', fromCommandLine, queries[0]!.rg, 'ripgrep');

  // Changes
  const saved = path.join(root, 'saved-by-the-benchmark.txt');
  const untilFound = async (query: string) => {
    fs.writeFileSync(saved, query);
    while ((await allMatches(client, projectId, { query })).length === 0);
  };
  try {
    report('a new file is found, ms', await timed(() => untilFound('first_saved_text')), 1000);
    report('a saved file is found, ms', await timed(() => untilFound('second_saved_text')), 1000);
  } finally {
    fs.rmSync(saved);
  }
  report('peak memory of the indexer, MB', await peakMemory(client), 600);
  const starts: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    await bench.run(['stop']);
    await bench.run(['tasks']);
    client = await connectClient(bench);
    starts.push(await timed(() => allMatches(client, projectId, selective!)));
  }
  await client.call('index.update', { projectId });
  const gitStatus = await medianTime(() => output(root, 'git', ['status'], env), 5);
  report('start and first answer, ms', percentile(starts, 0.5), 6 * gitStatus, '6 × git status');

  // Growth
  const tenth = path.join(scratch, 'tenth');
  for (const file of walked.toSorted().filter((_, place) => place % 10 === 0))
    fs.cpSync(path.join(root, file), path.join(tenth, file));
  const tenthId = await open(client, tenth);
  const tenthTime = await timed(() => textIndexed(client, tenthId));
  const { bytes: tenthBytes } = await client.call('index.pause', { projectId: tenthId });
  report(
    'growth of the text index from a tenth, times',
    (await building) / tenthTime,
    status.bytes / tenthBytes,
    'growth of the bytes',
  );

  console.log(
    `${status.files} files, ${Math.round(status.bytes / MEGABYTE)} MB, ${status.symbols} symbols, ${os.availableParallelism()} cores`,
  );
  console.table(rows);
  expect(missed).toEqual([]);
}, 3_600_000);

test('100,000 files', async () => {
  const { client, project } = await startBench({ files: {}, git: false });
  for (let file = 0; file < 100_000; file++) project.write(`part${file % 500}/note${file}.txt`, `marker_${file}_end\n`);
  const projectId = await open(client, project.root);
  const building = await timed(() => client.call('index.update', { projectId }));
  const search = () => allMatches(client, projectId, { query: 'marker_99999_end' });
  expect(await search()).toMatchObject([{ path: 'part499/note99999.txt' }]);
  expect((await client.call('index.status', { projectId })).files).toBe(100_000);
  console.log(
    `100,000 files: indexed in ${Math.round(building)} ms, searched in ${Math.round(await medianTime(search))} ms, peak ${Math.round(await peakMemory(client))} MB`,
  );
});

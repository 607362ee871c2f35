import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Provider } from '@shared/domain/vocabulary';
import { expect, it } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { indexerOn } from '../support/indexer';
import { type EmbeddingRequest, fails } from '../support/model-server';
import type { Files } from '../support/project';

const routine = (name: string, topic: string) =>
  `export function ${name}() {\n${`  // ${topic} ${topic}, one after the other\n`.repeat(12)}}\n`;
const shop = {
  'src/money.ts': `${routine('charge', 'invoice')}\n${routine('deliver', 'parcel')}`,
  'src/light.ts': routine('shine', 'lantern'),
};

async function startSemantic(files: Files = shop, provider: Provider = 'openai') {
  const bench = await startBench({ files, trust: 'read-only' });
  const { call } = bench.client;
  const { embeddings, url, origin } = bench.model;
  const { id: projectId } = await call('projects.open', { path: bench.project.root });
  const draft = { provider, baseUrl: provider === 'openai' ? url : origin, model: 'embedder' };
  return {
    ...bench,
    call,
    projectId,
    draft,
    embeddings,
    database: path.join(bench.home, 'indexes', projectId, 'vectors.db'),
    async turnOn() {
      await call('semantic.addProfile', { draft });
      await call('semantic.enable', { projectId, profile: 'embedder' });
    },
    update: () => call('semantic.update', { projectId }),
    status: () => call('semantic.status', { projectId }),
    /** The chunks that the server has got since the last call. Each begins with its file's name. */
    sent: () => embeddings.requests.splice(0).flatMap(({ input }) => input.filter((text) => /^\S+\.\w+\n/.test(text))),
    async nearest(text: string) {
      const [chunk] = await call('semantic.search', { projectId, text });
      return chunk && `${chunk.path}:${chunk.line}-${chunk.endLine}`;
    },
  };
}

/** Settles with the first request that holds the text. With `holds`, that one is never answered. */
function awaitText(embeddings: Awaited<ReturnType<typeof startSemantic>>['embeddings'], text: string, holds = false) {
  return new Promise<EmbeddingRequest>((resolve) => {
    embeddings.intercept = async (request) => {
      if (!request.input.join().includes(text)) return;
      embeddings.intercept = () => {};
      resolve(request);
      if (holds) await new Promise(() => {});
    };
  });
}

it('does nothing until the user agrees, and works from the command line', async () => {
  const { run, json, call, projectId, model, embeddings, database, sent } = await startSemantic();
  await call('models.save', { draft: { provider: 'openai', baseUrl: model.url, model: 'coder' } });
  await call('search.context', { projectId, text: 'bill' });
  expect((await json(['semantic', 'search', 'bill'])).error.code).toBe('INDEX_NOT_READY');
  expect((await run(['semantic'])).stdout).toContain('Semantic search is off.');
  expect(embeddings.requests).toEqual([]);

  expect(await json(['semantic', 'add', 'embedder'])).toEqual({ name: 'embedder', exit: 0 });
  expect((await call('models.overview', {})).defaultProfile).toBe('coder');
  const unasked = await run(['semantic', 'on', 'embedder']);
  expect(unasked).toMatchObject({ exit: 2, stderr: expect.stringContaining(`to ${model.origin}, and nobody`) });
  expect([sent(), fs.existsSync(database)]).toEqual([[], false]);

  expect((await run(['semantic', 'on', 'embedder', '--yes'])).stdout).toContain(`will be sent to ${model.origin}`);
  expect((await run(['semantic', 'update'])).stdout).toContain('Ready: 3 of 3 chunks embedded.');
  expect(embeddings.requests.every(({ truncate }) => truncate === false)).toBe(true);
  const found = await json(['semantic', 'search', 'late', 'shipment', '--limit', '1']);
  expect(found).toMatchObject({ complete: true, chunks: [{ path: 'src/money.ts', line: 16, endLine: 29 }] });
  // No file has this word.
  expect((await call('search.context', { projectId, text: 'lamp' }))[0]?.path).toBe('src/light.ts');

  expect(await json(['semantic', 'off'])).toMatchObject({ state: 'off', profile: null });
  expect(fs.readdirSync(path.dirname(database)).filter((name) => name.startsWith('vectors'))).toEqual([]);
});

it('sends no secret and no hidden file, records what it sends, and heeds offline mode, roles and the budget', async () => {
  const pem = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const password = 'Zq81-marmot-Xk42-otter';
  const bench = await startSemantic({
    ...shop,
    '.env': `DB_PASSWORD=${password}\nNOTE=dotted\n`,
    'src/keys.ts': `const key = \`${pem}\`;\n`,
    // The password lies across the end of a chunk.
    'notes.txt': `${'words '.repeat(165)}${password} and more`,
    'private/plan.md': 'The forbidden lamp',
    'legal/terms.md': 'The denied lamp',
    'package-lock.json': '{ "generated": true }',
  });
  const { call, projectId, home, draft, sent, update } = bench;
  await call('access.update', { projectId, changes: { forbiddenPaths: ['private/'] } });
  fs.writeFileSync(path.join(home, 'policy.json'), JSON.stringify({ denyPaths: ['legal/'] }));
  await bench.turnOn();
  await update();
  const all = sent().join('\n');
  expect(all).toContain('and more');
  expect(all).not.toMatch(/Zq81|otter|dotted|forbidden|denied|generated/);
  for (const line of String(pem).split('\n').slice(1, -2)) expect(all).not.toContain(line);
  const { records } = await call('audit.list', { kind: 'requests' });
  const recorded = records.flatMap(({ action, reason }) =>
    action === 'request.embedding' ? JSON.parse(reason).files : [],
  );
  expect(new Set(recorded)).toEqual(new Set([...Object.keys(shop), 'src/keys.ts', 'notes.txt']));

  const strict = { FORGEPILOT_ROLE: 'developer', FORGEPILOT_POLICY: '{"denyPaths":["light.ts"]}' };
  const developer = await connectClient(bench, strict);
  const seen = await developer.call('semantic.search', { projectId, text: 'lamp' });
  expect(new Set(seen.map(({ path }) => path))).toEqual(new Set(['src/money.ts', 'src/keys.ts', 'notes.txt']));
  await expect(developer.call('semantic.disable', { projectId })).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });

  // Each request counts 100 tokens, and so a dollar.
  fs.writeFileSync(path.join(home, 'policy.json'), JSON.stringify({ tenantDailyBudgetUsd: 0.5 }));
  const priced = { ...draft, prices: { input: 10_000, output: 0 } };
  await call('semantic.addProfile', { draft: priced, name: 'priced' });
  await expect(call('semantic.enable', { projectId, profile: 'priced' })).rejects.toMatchObject({
    code: 'QUOTA_EXCEEDED',
  });

  // The same scripted server, by an address that does not count as loopback. The user agreed to the former one alone.
  await call('models.save', { draft: { ...draft, baseUrl: draft.baseUrl.replace('127.0.0.1', '0.0.0.0') } });
  expect((await bench.status()).state).toBe('off');
  const offline = await connectClient(bench, { FORGEPILOT_OFFLINE: '1', NO_PROXY: '*', no_proxy: '*' });
  await expect(offline.call('semantic.enable', { projectId, profile: 'embedder' })).rejects.toThrow(
    'Offline mode allows no',
  );
});

it('embeds each content once: through edits, moves, a rebuild, a stop, another model and damage', async () => {
  const bench = await startSemantic();
  const { call, projectId, project, embeddings, sent, update, nearest, json, database } = bench;
  await bench.turnOn();
  await update();
  expect(sent()).toHaveLength(3);

  project.write('lib/light.ts', `\uFEFF${shop['src/light.ts'].replaceAll('\n', '\r\n')}`);
  fs.rmSync(project.path('src/light.ts'));
  await call('index.update', { projectId, rebuild: true });
  expect(await update()).toMatchObject({ state: 'ready', chunks: 3, embedded: 3 });
  expect([await nearest('lamp'), sent()]).toEqual(['lib/light.ts:1-14', []]);

  // Nobody asks: the edit is found in the background. Its request is never answered, and the broker still stops.
  const asked = awaitText(embeddings, 'refund', true);
  project.write('../next', `${routine('refund', 'regret')}\n${shop['src/money.ts']}`);
  fs.renameSync(project.path('../next'), project.path('src/money.ts'));
  await asked;
  expect(await nearest('shipment')).toBe('src/money.ts:31-44');
  expect(await bench.status()).toMatchObject({ state: 'embedding', chunks: 4, embedded: 3 });
  await json(['stop']);
  sent();
  expect(await json(['semantic', 'update'])).toMatchObject({ state: 'ready', embedded: 4 });
  expect(sent()).toEqual([expect.stringContaining('refund')]);

  await json(['stop']);
  fs.rmSync(`${database}-wal`, { force: true });
  fs.writeFileSync(database, 'not a database'.repeat(5000));
  expect(await json(['semantic', 'update'])).toMatchObject({ state: 'ready', embedded: 4 });
  expect(sent()).toHaveLength(4);

  const client = await connectClient(bench);
  embeddings.dimensions = 32;
  await client.call('semantic.search', { projectId, text: 'lamp' });
  await client.call('semantic.update', { projectId });
  expect(sent()).toHaveLength(4);
  await client.call('semantic.addProfile', { draft: { ...bench.draft, model: 'other' }, name: 'embedder' });
  await client.call('semantic.update', { projectId });
  expect(sent()).toHaveLength(4);
});

it('halves what is too long for the model, and leaves the ranking alone when the model fails', async () => {
  const bench = await startSemantic(shop, 'ollama');
  const { call, projectId, project, embeddings, update, status, nearest, draft } = bench;
  const rank = () =>
    call('search.context', { projectId, text: 'charge the bill' }).then((files) => files.map(({ path }) => path));
  const plain = await rank();
  const taken: string[] = [];
  const busy = [fails(503, 'Busy.', { 'retry-after': '0' })];
  embeddings.intercept = ({ input }) => {
    if (input.some(({ length }) => length > 200))
      return busy.pop() ?? fails(400, 'the input length exceeds the context length');
    taken.push(...input);
  };
  await bench.turnOn();
  await update();
  const chunks = [routine('charge', 'invoice'), routine('deliver', 'parcel'), routine('shine', 'lantern')];
  const letters = (texts: string[]) => [...texts.join('').replace(/\s/g, '')].sort().join('');
  expect(letters(taken.slice(2))).toBe(letters([...chunks, 'money.ts', 'money.ts', 'light.ts']));
  expect(await nearest('bill')).toBe('src/money.ts:1-14');

  embeddings.intercept = () => fails(401);
  expect(await rank()).toEqual(plain);
  expect((await status()).rankingError?.message).toContain('needs an API key');
  const unanswered = awaitText(embeddings, 'charge the bill', true);
  expect(await rank()).toEqual(plain);
  await unanswered;
  expect((await status()).rankingError?.message).toContain('took more than');

  embeddings.intercept = () => ({ raw: (response) => response.end('{"embeddings":[[null]]}') });
  project.write('more.txt', 'Something more');
  await expect(update()).rejects.toMatchObject({ code: 'MODEL_RESPONSE_INVALID' });
  expect(await status()).toMatchObject({ state: 'failed', chunks: 4, embedded: 3 });
  embeddings.intercept = () => fails(501, 'this model does not support embeddings');
  await expect(call('semantic.addProfile', { draft })).rejects.toThrow('cannot make embeddings');
  embeddings.intercept = () => {};
  expect(await update()).toMatchObject({ state: 'ready', embedded: 4, error: null });

  await call('index.pause', { projectId });
  await expect(update()).rejects.toThrow('paused with the index');
  expect((await status()).state).toBe('paused');
  await call('models.remove', { name: 'embedder' });
  expect(await status()).toMatchObject({ state: 'failed', profile: 'embedder', error: { code: 'INVALID_INPUT' } });
});

it("fills the limit with source first, relays little at a time, and finds chunks in a task's own files", async () => {
  const prose = Array.from({ length: 40 }, (_, line) => `${line}${'文'.repeat(900)}\n`).join('');
  const { project, indexer } = await indexerOn({ 'a.txt': prose, 'b.txt': 'Left out', ...shop });
  const [scope, model] = [indexer.scope(), 'model'];
  const { folder } = scope.project;
  const vectorOf = (text: string) => Buffer.from([text.includes('lantern') ? 127 : 0, 1]).toString('base64');
  for (;;) {
    const excerpts = await indexer.call('nextExcerpts', { scope, model, maxChunks: 43, looksAgain: false });
    if (excerpts.length === 0) break;
    expect(Buffer.byteLength(JSON.stringify(excerpts))).toBeLessThan(64 * 1024);
    const made = excerpts.flatMap(({ text, chunks }) =>
      chunks.map(({ hash, start, end }) => [hash, vectorOf(text.slice(start, end))]),
    );
    await indexer.call('storeVectors', { folder, model, vectors: Object.fromEntries(made) });
  }
  expect(await indexer.call('countVectors', { folder, model })).toMatchObject({ embedded: 43, filesLeftOut: 1 });

  const root = path.join(project.scratch, 'worktree');
  project.git('worktree', 'add', '--quiet', root);
  const nearestIn = (revision: string, content: string) => {
    fs.writeFileSync(path.join(root, 'src/light.ts'), content);
    const view = indexer.scope({}, { task: { root, revision } });
    return indexer.call('nearestChunks', { scope: view, model, vector: vectorOf('lantern'), limit: 1 });
  };
  const moved = await nearestIn('1', `${routine('first', 'other')}\n${shop['src/light.ts']}`);
  expect(moved).toEqual([{ path: 'src/light.ts', line: 16, endLine: 29, similarity: expect.closeTo(1) }]);
  expect(await nearestIn('2', routine('first', 'other'))).toEqual([]);
});

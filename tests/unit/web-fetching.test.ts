// Every request and every redirect here goes to a server that the test has started.
import { gzipSync } from 'node:zlib';
import { guardedFetch } from '@shared/node/guarded-fetch';
import { Outbound } from '@shared/node/outbound';
import iconv from 'iconv-lite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { convertOnThread } from '../../workers/exec/web/conversion';
import { htmlToMarkdown } from '../../workers/exec/web/markdown';
import { fetchPage, partOf, splitInParts, type WholePage } from '../../workers/exec/web/page';
import { searchWeb } from '../../workers/exec/web/search';
import { redirects, serves, servesJson, startSite } from '../support/site';

// No name is really looked up: each is on this machine.
vi.mock('node:dns', () => ({
  lookup: (_name, _options, found) => process.nextTick(found, null, [{ address: '127.0.0.1', family: 4 }]),
}));

const network = { proxy: {}, announce: async () => ({ offline: false }) };
const route = (listed: string[], denied: string[] = []) => ({ network, rules: { listed, denied } });
const limits = { maxBytes: 1024, timeoutMs: 60_000 };
const base = new URL('https://docs.test/guide/start');

test('the rules hold at every redirect, and a key stays with its origin', async () => {
  const other = await startSite(onTestFinished, { '/': serves('there') });
  const site = await startSite(onTestFinished, {
    '/': redirects('/on'),
    '/on': redirects(other.url),
    '/loop': redirects('/loop'),
  });
  const get = (path, rules) => guardedFetch(site.url + path, { ...rules, ...limits, credentials: { 'x-key': 'k' } });
  await expect(get('/', route([]))).rejects.toThrow('private address');
  expect(site.requests).toEqual([]);
  await expect(get('/', route([site.host]))).rejects.toThrow(`${other.host} is a private address`);
  await expect(get('/', route(['127.0.0.1'], [other.host]))).rejects.toThrow('denied by the domain rule');
  expect((await get('/', { ...route(['127.0.0.1']), follows: () => false })).redirect?.pathname).toBe('/on');
  expect(other.requests).toEqual([]);
  expect(String((await get('/', route(['127.0.0.1']))).body)).toBe('there');
  expect([site, other].map(({ requests }) => requests.at(-1)!.headers['x-key'])).toEqual(['k', undefined]);
  await expect(get('/loop', route([site.host]))).rejects.toThrow('redirects more than 5 times');
});

test('a name is judged by the address that is connected to, and ahead of a proxy', async () => {
  const site = await startSite(onTestFinished, { '/': serves('inside') });
  const url = `http://docs.test:${site.port}/`;
  const connected = vi.fn();
  site.server.on('connection', connected);
  await expect(guardedFetch(url, { ...route([]), ...limits })).rejects.toThrow('(127.0.0.1) is a private address');
  const proxied = { ...network, proxy: { http: site.url } };
  await expect(guardedFetch(url, { ...route([]), ...limits, network: proxied })).rejects.toThrow('private address');
  const offline = { ...network, announce: async () => ({ offline: true }) };
  await expect(guardedFetch(url, { ...route(['docs.test']), ...limits, network: offline })).rejects.toThrow('Offline');
  expect(connected).not.toHaveBeenCalled();
  expect(String((await guardedFetch(url, { ...route(['docs.test']), ...limits })).body)).toBe('inside');
});

test('size, after decompression too, and time are bounded, and a fetch can be cancelled', async () => {
  const cancelling = new AbortController();
  const site = await startSite(onTestFinished, {
    '/large': serves('x'.repeat(2000)),
    '/packed': serves(gzipSync('x'.repeat(100_000)), 'text/plain', { 'content-encoding': 'gzip' }),
    '/endless': (response) => response.write('x'),
    '/cancel': () => cancelling.abort(),
    '/broken': (response) => response.destroy(),
  });
  const get = (path, more = {}) => guardedFetch(site.url + path, { ...route([site.host]), ...limits, ...more });
  await expect(get('/large')).rejects.toThrow('larger than 1 KB');
  await expect(get('/packed')).rejects.toThrow('larger than 1 KB');
  await expect(get('/endless', { timeoutMs: 50 })).rejects.toMatchObject({ code: 'COMMAND_TIMEOUT' });
  await expect(get('/cancel', { signal: cancelling.signal })).rejects.toMatchObject({ code: 'CANCELLED' });
  await expect(get('/broken')).rejects.toMatchObject({ code: 'IO_ERROR' });
});

test('Outbound reuses its connections', async () => {
  const site = await startSite(onTestFinished, { '/': serves('ok') });
  const outbound = new Outbound(network, { firstByteMs: 0, idleMs: 0, maxResponseBytes: 100 });
  onTestFinished(() => outbound.close());
  for (let count = 0; count < 20; count++) await (await outbound.fetch(new URL(site.url), {})).text();
  expect(new Set(site.requests.map(({ socket }) => socket)).size).toBeLessThan(20);
});

test('a page is read in its charset, and what is not text is named', async () => {
  const site = await startSite(onTestFinished, {
    '/header': serves(iconv.encode('<p>你好</p>', 'gbk'), 'Text/HTML; Charset="GB2312"'),
    '/meta': serves(iconv.encode('<meta charset=iso-8859-1><p>café €</p>', 'windows-1252')),
    '/bom': serves('\uFEFF{"a": "<b>"}\r\n', 'application/ld+json'),
    '/wide': serves(Buffer.from('\uFEFF你好', 'utf16le'), 'text/plain; charset=iso-8859-1'),
    '/unknown': serves('a', 'text/plain; charset=klingon'),
    '/pdf': serves('%PDF', 'application/pdf'),
  });
  const read = async (path) => ((await fetchPage(site.url + path, route([site.host]))) as WholePage).parts.join();
  expect(await Promise.all(['/header', '/meta', '/bom'].map(read))).toEqual(['你好', 'café €', '{"a": "<b>"}\n']);
  expect(await read('/wide')).toBe('你好');
  await expect(read('/unknown')).rejects.toThrow('"klingon"');
  await expect(read('/pdf')).rejects.toThrow('application/pdf');
  await expect(read('/gone')).rejects.toThrow('HTTP 404');
});

test('HTML becomes Markdown, without scripts and furniture', () => {
  const html = `<!doctype html><html><head><title>A &amp; B</title><style>p{}</style></head><body><nav>Menu</nav>
    <main><h1>Use my_name</h1><script>alert(1)</script><p hidden>Unseen</p><svg><title>Icon</title></svg>
    <p><a href="../api">API</a>, <a href="javascript:go()">go</a> <img alt="Chart" src="data:image/png;base64,AA"></p>
    <pre><code class="language-js">a &lt; b\n\`\`\`</code></pre>
    <table><thead><tr><th></th><th>Type</th></tr></thead><tr><td>id</td><td><p>a | b</p></td></tr></table></main></body>`;
  expect(htmlToMarkdown(html, base)).toEqual({
    title: 'A & B',
    text: [
      '# Use my_name',
      '[API](https://docs.test/api), go Chart',
      '````js\na < b\n```\n````',
      '|  | Type |\n| --- | --- |\n| id | a \\| b |',
    ].join('\n\n'),
  });
});

test.each([
  '<span>if a:<br></span><span>  b<br></span><!-- note --><span hidden>Copy</span>',
  '<div>if a:</div><div><span>  b</span></div>',
  '<div>if a:<br></div><div>  b\n</div>',
])('highlighted code keeps its lines: %s', (code) => {
  expect(htmlToMarkdown(`<pre><code>${code}</code></pre>`, base).text).toBe('```\nif a:\n  b\n```');
});

test('a conversion leaves the event loop free, can be cancelled, and keeps the code of its refusal', async () => {
  const cancelling = new AbortController();
  const long = convertOnThread('<p>a</p>'.repeat(500_000), base, cancelling.signal);
  setImmediate(() => cancelling.abort());
  await expect(long).rejects.toMatchObject({ code: 'CANCELLED' });
  await expect(convertOnThread(`${'<span>'.repeat(300)}deep`, base)).rejects.toMatchObject({ code: 'QUOTA_EXCEEDED' });
});

test('nesting and the time of a conversion are bounded', () => {
  expect(htmlToMarkdown(`${'<div>'.repeat(200)}deep`, base).text).toBe('deep');
  for (const html of [`${'<span>'.repeat(300)}deep`, '<div>'.repeat(50_000)])
    expect(() => htmlToMarkdown(html, base, 60_000)).toThrow('more than 256 deep');
  expect(() => htmlToMarkdown('<p>a</p>'.repeat(500_000), base, 1)).toThrow('could not be converted');
});

test('parts lose nothing, and end at a line or a whole character', () => {
  for (const text of ['a line\n'.repeat(7000), `a${'😀'.repeat(25_000)}`]) {
    const parts = splitInParts(text);
    expect([parts.length, parts.join('') === text]).toEqual([3, true]);
    expect(parts.every((part) => part.isWellFormed() && /(\n|😀)$/.test(part))).toBe(true);
    expect(() => partOf({ url: '', title: '', parts }, 4)).toThrow('ends with part 3');
  }
});

test('both search services are understood, and their failures explained', async () => {
  const found = [
    { title: 'A <b>', url: 'https://a.test/', content: 'Vec<T>', description: 'It&#x27;s <strong>so</strong>' },
    { title: 'Denied', url: 'https://denied.test/' },
    { title: 'Script', url: 'javascript:1' },
    null,
  ];
  const site = await startSite(onTestFinished, {
    '/searxng': servesJson({ results: found }),
    '/brave': servesJson({ type: 'search', web: { results: found } }),
    '/nothing': servesJson({ type: 'search' }),
    '/html': serves('<p>Hello</p>'),
    '/closed': (response) => response.writeHead(403).end(),
  });
  const ask = (provider, path, apiKey?) =>
    searchWeb({ provider, url: site.url + path, apiKey }, 'a&b=c 你', route([], ['denied.test']));
  expect(await ask('searxng', '/searxng')).toEqual([{ title: 'A <b>', url: 'https://a.test/', snippet: 'Vec<T>' }]);
  expect(site.requests[0]!.url).toBe('/searxng?q=a%26b%3Dc+%E4%BD%A0&format=json');
  expect(await ask('brave', '/brave', 'key')).toMatchObject([{ snippet: "It's **so**" }]);
  expect(site.requests[1]!.headers['x-subscription-token']).toBe('key');
  expect(await ask('brave', '/nothing', 'key')).toEqual([]);
  await expect(ask('searxng', '/html')).rejects.toThrow('does not answer as SearXNG does');
  await expect(ask('searxng', '/closed')).rejects.toMatchObject({ detail: expect.stringContaining('search.formats') });
});

// Pure functions only: no address in this file is connected to or looked up.
import { defaultAccess } from '@shared/domain/access';
import { builtInPolicy } from '@shared/domain/policy';
import { findAddressRefusal, isAddressEntry, isPrivateAddress, parseWebUrl } from '@shared/node/address-rules';
import { toolsOfferedTo } from '@shared/tools';
import type { WebEffect } from '@shared/tools/define';
import { expect, test } from 'vitest';
import { decide } from '../../main/gate/decide';
import type { Permissions } from '../../main/gate/facts';
import { Redactor } from '../../main/gate/redact';
import { isSameSite } from '../../main/gate/web';
import { parseFragment, tighten } from '../../main/policy/fragment';
import { holdsSecret } from '../../main/web/rules';

function verdict(url: string, rules: object = {}, found?: string) {
  const refusal = findAddressRefusal(parseWebUrl(url), { denied: [], listed: [], ...rules }, found);
  return refusal ? (refusal.context.privateAddress ? 'private' : 'denied') : 'open';
}

test.each(
  `localhost LOCALHOST. app.localhost 127.0.0.1 127.1 2130706433 0x7f.1 017700000001 0.0.0.0 10.1.2.3 172.16.0.1
  192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 [::1] [::] [fd00::1] [fe80::1] [ff02::1]
  [::ffff:10.0.0.1] [::10.0.0.1] [64:ff9b::10.0.0.1] [2002:a00:1::] ①②⑦.0.0.1`.split(/\s+/),
)('%s is private', (host) => expect(verdict(`http://${host}/`)).toBe('private'));

test.each(['93.184.216.34', '172.32.0.1', '2606:2800::1', '::ffff:93.184.216.34', '64:ff9b::5db8:d822'])(
  '%s is public',
  (address) => expect(isPrivateAddress(address)).toBe(false),
);

test.each<[string, object, string | undefined, string]>([
  ['https://example.com', {}, '93.184.216.34', 'open'],
  ['https://example.com', {}, '10.0.0.1', 'private'],
  ['https://example.com', {}, 'not an address', 'private'],
  ['https://wiki.corp', { listed: ['wiki.corp'] }, '10.0.0.1', 'open'],
  ['https://wiki.corp', { listed: ['10.0.0.0/8'] }, '::ffff:10.0.0.1', 'open'],
  ['https://wiki.corp', { listed: ['10.0.0.0/8'] }, 'fd00::1', 'private'],
  ['https://wiki.corp', { listed: ['wiki.corp'] }, '169.254.1.1', 'private'],
  ['http://169.254.1.1', { listed: ['169.254.1.1'] }, undefined, 'open'],
  ['http://localhost:3000', { listed: ['localhost:3000'] }, '::1', 'open'],
  ['http://localhost:3001', { listed: ['localhost:3000'] }, undefined, 'private'],
  ['http://[::1]:80', { listed: ['[::1]:80'] }, undefined, 'open'],
  ['http://localhost', { listed: ['localhost'], denied: ['localhost'] }, undefined, 'denied'],
  ['https://EXAMPLE.com./a', { denied: ['example.com:443'] }, undefined, 'denied'],
  ['http://example.com', { denied: ['example.com:443'] }, undefined, 'open'],
  ['https://a.b.example.com', { denied: ['*.example.com'] }, undefined, 'denied'],
  ['https://notexample.com', { denied: ['*.example.com', 'example.com'] }, undefined, 'open'],
  ['https://bücher.example', { denied: ['xn--bcher-kva.example'] }, undefined, 'denied'],
  ['https://example.com', { denied: ['93.184.216.34'] }, '93.184.216.34', 'denied'],
])('%s under %j at %s is %s', (url, rules, found, expected) => expect(verdict(url, rules, found)).toBe(expected));

test('only plain http addresses and hosts are taken', () => {
  for (const url of ['file:///a', 'example.com', 'https://me:pw@example.com', `http://a.test/${'x'.repeat(8000)}`])
    expect(() => parseWebUrl(url)).toThrow(/^The address/);
  expect(['', '*', 'http://a.test', 'a.test/b', 'a:70000', '10.0.0.0/40', 'a b'].filter(isAddressEntry)).toEqual([]);
});

const web = { enabled: true, privateHosts: [], searchUrl: 'http://localhost:8888/search', holdsSecret: false };
const usual: Permissions = {
  trust: 'read-only',
  userRole: 'operator',
  approval: 'auto',
  grant: null,
  checks: [],
  access: defaultAccess,
  policy: builtInPolicy,
  permits: [],
  offline: false,
  web,
};
const page = (url = 'https://docs.example.com/a'): WebEffect => ({ kind: 'fetch', url });
const search: WebEffect = { kind: 'search', query: 'vue' };
const access = (changes) => ({ access: { ...defaultAccess, ...changes } });
const allowed = access({ allowedDomains: ['*.example.com', '*.localhost', 'localhost:3000'] });
const permit = (action, subject) => ({ permits: [{ action, subject }] });
const denying = (domain) => ({ policy: tighten(builtInPolicy, { denyDomains: [domain] }) });

test.each<[string, WebEffect, Partial<Permissions>, RegExp]>([
  ['a page, even in auto mode', page(), {}, /^webFetch/],
  ['a search', search, allowed, /^webSearch/],
  ['an allowed domain', page(), allowed, /^allow$/],
  ['an allowed domain, strictly', page(), { ...allowed, approval: 'strict' }, /^webFetch/],
  ['an approved site', page(), permit('fetch', 'https://docs.example.com'), /^allow$/],
  ['another site', page(), permit('fetch', 'https://example.com'), /^webFetch/],
  ['the approved service', search, permit('search', 'http://localhost:8888'), /^allow$/],
  ['another service', search, permit('search', 'http://localhost:9999'), /^webSearch/],
  ["the policy's denial", page(), { ...allowed, ...denying('Docs.example.com') }, /denied by/],
  ["the project's denial", page(), access({ deniedDomains: ['*.example.com'] }), /denied by/],
  ['a denied service', search, denying('localhost'), /denied by/],
  ['a private host that the project names', page('http://localhost:3000'), allowed, /^allow$/],
  ['one under a wildcard', page('http://a.localhost'), allowed, /private address/],
  ['the tools off', page(), { ...allowed, web: { ...web, enabled: false } }, /are off/],
  ['no facts', page(), { web: undefined }, /are off/],
  ['offline mode', search, { offline: true }, /Offline mode/],
  ['a developer', page(), { ...allowed, userRole: 'developer' }, /role developer/],
  ['a secret', page(), { ...allowed, web: { ...web, holdsSecret: true } }, /holds a secret/],
  ['no service', search, { web: { ...web, searchUrl: null } }, /No search service/],
])('the gate on %s', (_name, effect, changes, expected) => {
  const decision = decide([effect], { ...usual, ...changes });
  expect(decision.verdict === 'deny' ? decision.message : decision.verdict === 'ask' ? decision.why : 'allow').toMatch(
    expected,
  );
});

test('consent to a site covers its www and its https, and nothing else', () => {
  const covers = (from: string, to: string) => isSameSite(new URL(from), new URL(to));
  expect(covers('http://a.test', 'https://www.a.test/b')).toBe(true);
  for (const to of ['http://a.test', 'https://b.a.test', 'https://a.test:8443'])
    expect(covers('https://a.test', to), to).toBe(false);
});

test('a known secret is found however the address spells it', () => {
  const redactor = new Redactor();
  redactor.remember('Correct horse/battery');
  for (const query of ['Correct%20horse%2Fbattery', 'correct+horse/battery', '%43orrect%2520horse/battery&x=%'])
    expect(holdsSecret(redactor, page(`https://a.test/?q=${query}`)), query).toBe(true);
  expect(holdsSecret(redactor, { kind: 'search', query: 'is Correct horse/battery good' })).toBe(true);
  expect(holdsSecret(redactor, page())).toBe(false);
});

test('a policy with a URL for a domain is broken, and the tools are offered only where the web is open', () => {
  expect(() => parseFragment('p', '{"denyDomains": ["https://a.test"]}')).toThrow('is not a domain');
  const offered = (web?) =>
    toolsOfferedTo('planner', { depth: 0, mode: 'execute', inTeam: false, web })
      .map(({ name }) => name)
      .filter((name) => name.startsWith('web_'));
  expect(offered()).toEqual([]);
  expect(offered({ fetch: true, search: false })).toEqual(['web_fetch']);
});

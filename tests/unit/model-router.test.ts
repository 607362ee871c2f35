import type { ModelOptions, Prices } from '@shared/domain/model';
import type { Routing, TrackRecord } from '@shared/domain/model-routing';
import { modelDuties, routingStrategies } from '@shared/domain/model-terms';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { contenderOf, planRoute } from '../../main/models/router';
import { defaultRouting } from '../../main/models/routing-settings';
import { Seat } from '../../main/models/seat';
import type { ModelProfileRow } from '../../main/models/tables';
import { costOf } from '../../main/policy/spending';

type Traits = Partial<ModelProfileRow> &
  ModelOptions & { remote?: boolean; price?: number; record?: Partial<TrackRecord> };

function saved(name: string, { remote, price, record, tags, embeddings, concurrency, ...fields }: Traits = {}) {
  const profile = {
    name,
    model: name,
    baseUrl: remote ? `https://${name}.invalid/v1` : 'http://localhost:11434',
    prices: price === undefined ? null : { input: price, output: price },
    options: { tags, embeddings, concurrency },
    isDefault: false,
    lastCheck: null,
    ...fields,
  } as ModelProfileRow;
  return contenderOf(profile, { requests: 0, failures: 0, durationMs: null, firstTokenMs: null, ...record });
}

const situation = (contenders: ReturnType<typeof saved>[], routing: Partial<Routing> = {}, offline = false) => ({
  contenders,
  routing: { ...defaultRouting, ...routing },
  offline,
});
const big = saved('big', {
  remote: true,
  price: 10,
  isDefault: true,
  tags: ['strong'],
  record: { requests: 9, durationMs: 900 },
});
const mid = saved('mid', { remote: true, price: 2, record: { requests: 9, durationMs: 300 } });
const home = saved('home', { tags: ['weak'], record: { requests: 9, durationMs: 5000 } });

describe('the router', () => {
  it('sends nothing to a model that was merely saved', () => {
    expect(planRoute(situation([big, mid, home]), 'coder')).toMatchObject({ reason: 'default', order: ['big'] });
    expect(planRoute(situation([big, mid]), 'researcher')).toMatchObject({ reason: 'parent', order: ['big'] });
    expect(planRoute(situation([mid], { strategy: 'cost' }), 'coder').order).toEqual([]);
  });

  it.each([
    ['cost', ['home']],
    ['latency', ['mid', 'big', 'home']],
    ['capability', ['big', 'mid', 'home']],
  ] as const)('ranks by %s', (strategy, order) => {
    expect(planRoute(situation([big, home, mid], { strategy, fallback: true }), 'coder').order).toEqual(order);
  });

  it('weighs by success, and puts a free model that fails last', () => {
    const flaky = saved('flaky', { remote: true, price: 1.5, record: { requests: 9, failures: 4 } });
    const down = saved('down', { record: { requests: 1, failures: 1 } });
    const route = planRoute(situation([big, down, flaky, mid], { strategy: 'cost', fallback: true }), 'planner');
    expect(route.order).toEqual(['mid', 'flaky', 'big', 'down']);
  });

  it('does not take a model for cheap that failed its check', () => {
    const lastCheck = { toolCalls: { passed: 1, of: 5 }, edits: { passed: 0, of: 4 } } as ModelProfileRow['lastCheck'];
    const contenders = [big, saved('inept', { lastCheck })];
    for (const duty of ['coder', 'researcher'] as const)
      expect(planRoute(situation(contenders, { strategy: 'cost' }), duty).order).toEqual(['big']);
  });

  it('keeps to an assignment and to the tag, and leaves embedding models alone', () => {
    const vectors = saved('vectors', { embeddings: true, tags: ['strong'] });
    const routing = { strategy: 'cost', fallback: true, tag: 'strong', assignments: { coder: 'mid' } } as const;
    expect(planRoute(situation([big, mid, home, vectors], routing), 'coder')).toMatchObject({
      reason: 'assigned',
      order: ['mid', 'big'],
      skipped: [{ name: 'home', why: 'tag' }],
    });
  });

  it("gives the researcher its own model, else the summariser's, else the cheapest", () => {
    const first = (routing: Partial<Routing>, parent?: string) =>
      planRoute(situation([big, mid, home], routing), 'researcher', parent).order[0];
    expect(first({ assignments: { researcher: 'big', summariser: 'mid' } })).toBe('big');
    expect(first({ assignments: { summariser: 'mid' } })).toBe('mid');
    expect(first({ assignments: { summariser: 'mid' } }, 'home')).toBe('home');
    expect(first({})).toBe('home');
  });

  it.each(['summariser', 'researcher'] as const)('lets no other remote model follow the %s of a local one', (duty) => {
    const routing = { fallback: true, assignments: { [duty]: 'mid' } };
    expect(planRoute(situation([big, mid, home], routing), duty, 'home').order).toEqual(['mid', 'home']);
    expect(planRoute(situation([big, mid, home], routing), duty, 'big').order).toEqual(['mid', 'big', 'home']);
  });

  it("takes Ollama's cloud models for remote, and goes local in offline mode", () => {
    expect(saved('gpt-oss:120b-cloud').local).toBe(false);
    expect(planRoute(situation([big, mid, home], { fallback: true }, true), 'coder').order).toEqual(['home']);
  });

  it('never has a remote model follow or replace a local one, unless that is allowed', () => {
    const traits = fc.record({ remote: fc.boolean(), price: fc.option(fc.nat(9), { nil: undefined }) });
    const cases = [
      fc.array(traits, { minLength: 1, maxLength: 6 }),
      fc.constantFrom(...routingStrategies),
      fc.constantFrom(...modelDuties),
    ] as const;
    fc.assert(
      fc.property(...cases, (all, strategy, duty) => {
        const contenders = all.map((one, index) => saved(String(index), { ...one, isDefault: index === 0 }));
        const { order } = planRoute(situation(contenders, { strategy, fallback: true }), duty);
        const places = ['0', ...order].map((name) => (all[Number(name)]!.remote ? 'remote' : 'local'));
        expect(places.join()).not.toContain('local,remote');
      }),
      { seed: 1 },
    );
    const allowed = situation([big, mid, home], { strategy: 'cost', fallback: true, allowRemote: true });
    expect(planRoute(allowed, 'coder').order).toEqual(['home', 'mid', 'big']);
  });
});

it('prices cached tokens apart, or as input where they have no price', () => {
  const usage = { inputTokens: 1_000_000, outputTokens: 100_000, cacheReadTokens: 600_000, cacheWriteTokens: 200_000 };
  const prices: Prices = { input: 3, output: 15 };
  expect(costOf(usage, prices)).toBeCloseTo(4.5);
  expect(costOf(usage, { ...prices, cacheRead: 0.3, cacheWrite: 3.75 })).toBeCloseTo(0.6 + 0.18 + 0.75 + 1.5);
});

it("lets requests through in turn within a profile's concurrency, and forgets one that gives up", async () => {
  const { profile } = saved('narrow', { concurrency: 1 });
  const chat = { url: 'http://localhost/v1/chat/completions' };
  const [first, quitter, third, asker] = Array.from({ length: 4 }, () => new Seat('tenant', profile));
  const admitted: string[] = [];
  await first!.take(chat);
  const waits = [
    quitter!.take(chat).catch(() => admitted.push('gave up')),
    third!.take(chat).then(() => admitted.push('third')),
  ];
  await asker!.take({ url: 'http://localhost/api/show' });
  quitter!.close();
  await waits[0];
  expect(admitted).toEqual(['gave up']);
  first!.leave();
  await waits[1];
  expect(admitted).toEqual(['gave up', 'third']);
});

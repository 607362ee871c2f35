import { callerFromEnvironment } from '@shared/node/caller';
import { expect, test } from 'vitest';
import { parseFragment } from '../../main/policy/fragment';
import { FairQueue } from '../../main/queue/fair-queue';
import { mandateOf, restoreCaller } from '../../main/queue/mandate';

function queueOf(limit: number, tenants: Record<string, number>) {
  const queue = new FairQueue(limit);
  for (const [tenant, own] of Object.entries(tenants)) queue.setTenantLimit(tenant, own);
  const started = new Map<string, () => void>();
  const settle = () => new Promise(setImmediate);
  return {
    queue,
    order: async () => (await settle(), [...started.keys()].join(' ')),
    add(names: string, signal = new AbortController().signal) {
      for (const name of names.split(' '))
        queue.take(name[0]!, signal).then(
          (free) => started.set(name, free),
          () => {},
        );
    },
    async finish(names: string) {
      for (const name of names.split(' ')) await settle().then(() => started.get(name)!());
    },
  };
}

test('tenants take turns at one place, however many tasks one of them has queued', async () => {
  const { add, finish, order } = queueOf(1, { a: 5, b: 5, c: 5 });
  add('a1 a2 a3 a4 b1 b2 c1');
  await finish('a1 b1 c1 a2 b2 a3');
  expect(await order()).toBe('a1 b1 c1 a2 b2 a3 a4');
});

test('a free place goes to the tenant with the fewest running, within its own limit', async () => {
  const { queue, add, finish, order } = queueOf(3, { a: 5, b: 1, c: 5 });
  add('a1 a2 a3 a4 b1 b2 c1 c2');
  await finish('a1 a2 c1');
  expect(await order()).toBe('a1 a2 a3 b1 c1 c2');
  queue.setLimit(9);
  expect(await order()).toBe('a1 a2 a3 b1 c1 c2 a4');
});

test('a task that gives up takes no place, and a closed queue gives none', async () => {
  const { queue, add, finish, order } = queueOf(1, { a: 5 });
  const cancelled = new AbortController();
  add('a1');
  add('a2', cancelled.signal);
  add('a3 a4');
  cancelled.abort();
  await finish('a1');
  queue.close();
  await finish('a3');
  expect(await order()).toBe('a1 a3');
});

const env = {
  FORGEPILOT_USER: 'ada',
  FORGEPILOT_PROVIDER: 'openai',
  FORGEPILOT_BASE_URL: 'https://one.invalid/v1',
  FORGEPILOT_MODEL: 'small',
  FORGEPILOT_API_KEY: 'secret-key',
  PATH: '/first',
  REGISTRY: 'secret-value',
};
const caller = (more: NodeJS.ProcessEnv = {}) => callerFromEnvironment({ ...env, ...more });

test('a mandate holds no secret', () => {
  const secretive = caller({
    HTTPS_PROXY: 'http://ada:secret@proxy.invalid',
    OLLAMA_HOST: 'ada:secret@ollama.invalid',
    FORGEPILOT_BASE_URL: 'https://ada:secret@one.invalid/@team/v1?key=secret',
  });
  expect(JSON.stringify(mandateOf(secretive))).not.toContain('secret');
  expect(mandateOf(secretive).model.baseUrl).toBe('https://one.invalid/@team/v1');
});

test("a task gets its lender's secrets, and keeps its own role, model, PATH and restrictions", () => {
  const policy = '{"denyPaths": ["hr/"], "tenantDailyBudgetUsd": 2}';
  const mandate = mandateOf(caller({ FORGEPILOT_ROLE: 'viewer', FORGEPILOT_OFFLINE: '1', FORGEPILOT_POLICY: policy }));
  const lender = caller({
    FORGEPILOT_MODEL: 'large',
    FORGEPILOT_API_KEY: 'rotated',
    FORGEPILOT_POLICY: '{"denyShell": ["docker"], "tenantDailyBudgetUsd": 9}',
    PATH: '/second',
    UNSEEN: 'more',
  });
  const restored = restoreCaller(mandate, lender, ['REGISTRY'])!;
  expect(restored).toMatchObject({
    identity: { role: 'viewer' },
    model: { name: 'small', apiKey: 'rotated' },
    offline: true,
  });
  expect([restored.commandEnv.PATH, restored.variables]).toEqual(['/first', { REGISTRY: 'secret-value' }]);
  expect(parseFragment('', restored.policy!)).toMatchObject({
    denyPaths: ['hr/'],
    denyShell: ['docker'],
    tenantDailyBudgetUsd: 2,
  });
});

test.each([
  ['no key', { FORGEPILOT_API_KEY: undefined }],
  ["another server's key", { FORGEPILOT_BASE_URL: 'https://two.invalid/v1' }],
  ["another user's key", { FORGEPILOT_USER: 'bob' }],
  ["another tenant's key", { FORGEPILOT_TENANT: 'beta' }],
  ['no value for a granted variable', { REGISTRY: undefined }],
])('an environment with %s cannot start it', (_case, more) => {
  expect(restoreCaller(mandateOf(caller()), caller(more), ['REGISTRY'])).toBeNull();
});

test('a task that had no key gets none, and one that had a proxy does not go without', () => {
  const keyless = mandateOf(caller({ FORGEPILOT_API_KEY: undefined }));
  expect(restoreCaller(keyless, caller(), [])!.model.apiKey).toBeUndefined();
  expect(restoreCaller(mandateOf(caller({ HTTPS_PROXY: 'http://proxy.invalid' })), caller(), [])).toBeNull();
});

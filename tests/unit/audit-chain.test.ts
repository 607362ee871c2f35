import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { AuditLog } from '../../main/audit/log';
import { seal, toLine } from '../../main/audit/record';
import { listRecords } from '../../main/audit/search';
import { verifyChain } from '../../main/audit/verify';
import { Redactor } from '../../main/gate/redact';
import { ada, auditFiles, entry, fillAudit, openAudit } from '../support/audit';
import { tempFolder } from '../support/project';

const verify = async (log: AuditLog, tenant = 'default') => verifyChain(tenant, await log.snapshot(tenant));
const list = async (log: AuditLog, query = {}) => listRecords((await log.snapshot('default')).segments, query);

/** Nine records, three in each of three months. */
async function threeMonths() {
  const home = tempFolder(onTestFinished);
  await fillAudit(home, ['2020-01', '2020-02', '2020-03'], 3);
  const files = auditFiles(home) as [string, string, string];
  const edit = (month: 0 | 1 | 2, change: (text: string) => string) =>
    fs.writeFileSync(files[month], change(fs.readFileSync(files[month], 'utf8')));
  const keep = (month: 0 | 1 | 2, ...order: number[]) =>
    edit(month, (text) => order.map((line) => `${text.split('\n')[line]}\n`).join(''));
  const reseal = (month: 0 | 1 | 2) =>
    edit(month, (text) =>
      text.replace(/.*(?=\n$)/, (line) => {
        const { seq, prevHash, ...rest } = JSON.parse(line);
        return toLine(seal({ seq: seq - 1, hash: prevHash }, { ...rest, user: 'eve' }));
      }),
    );
  return { home, files, edit, keep, reseal, head: path.join(home, 'audit-heads', 'default.json') };
}
type Log = Awaited<ReturnType<typeof threeMonths>>;

function setClock(time: string) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time) });
  onTestFinished(() => void vi.useRealTimers());
}

test("records follow the contract's format, masked and bounded, in one chain for each tenant", async () => {
  const home = tempFolder(onTestFinished);
  const redactor = new Redactor();
  redactor.remember('plum-otter-4412');
  const log = openAudit(home, redactor);
  const texts = ['echo plum-otter-4412', 'two\nlines\u2028\ud800', 'x'.repeat(1_000_000)];
  await Promise.all([
    ...texts.map((text) => log.record(ada, entry(text))),
    log.record({ ...ada, tenant: 'Default' }, entry('theirs')),
  ]);

  const lines = fs.readFileSync(auditFiles(home)[0]!, 'utf8').trimEnd().split('\n');
  const records = lines.map((line) => JSON.parse(line));
  expect(Object.keys(records[0]).join()).toBe(
    'seq,ts,tenant,user,role,runId,action,resource,decision,reason,prevHash,hash',
  );
  records.forEach(({ hash: own, ...fields }, index) => {
    expect(own).toBe(hash('sha256', JSON.stringify(Object.values(fields))));
    expect(fields).toMatchObject({ seq: index + 1, prevHash: records[index - 1]?.hash ?? '0'.repeat(64) });
  });
  expect(records[0].resource).toBe('echo [redacted]');
  expect(lines[2]!.length).toBeLessThan(17_000);
  expect(await verify(log)).toEqual({ ok: true, brokenAt: null, problem: null, records: 3, hash: records[2].hash });
  expect(await verify(log, 'Default')).toMatchObject({ ok: true, records: 1 });
  expect(await verify(log, 'nobody')).toMatchObject({ ok: true, records: 0 });
});

test.each<[string, (log: Log) => void, number, string]>([
  ['a changed field', ({ edit }) => edit(1, (text) => text.replace('-5.ts', '-x.ts')), 5, 'changed'],
  ['a doubled field', ({ edit }) => edit(1, (text) => text.replace('{', '{"user":"eve",')), 4, 'changed'],
  ['a change with a new hash', ({ reseal }) => reseal(0), 4, 'unlinked'],
  ['the same to the newest record', ({ reseal }) => reseal(2), 9, 'headDiffers'],
  ['a removed record', ({ keep }) => keep(1, 0, 2), 5, 'misplaced'],
  ['swapped records', ({ keep }) => keep(1, 1, 0, 2), 4, 'misplaced'],
  ['a repeated record', ({ keep }) => keep(2, 0, 1, 2, 2), 10, 'misplaced'],
  ['a removed first month', ({ files }) => fs.rmSync(files[0]), 1, 'misplaced'],
  ['a removed last month', ({ files }) => fs.rmSync(files[2]), 7, 'truncated'],
  ['a removed last record', ({ keep }) => keep(2, 0, 1), 9, 'truncated'],
  ['a last record cut to look torn', ({ edit }) => edit(2, (text) => text.slice(0, -20)), 9, 'changed'],
  ['a removed folder', ({ files }) => fs.rmSync(path.dirname(files[0]), { recursive: true }), 1, 'truncated'],
  ['a removed last record and head', ({ keep, head }) => (keep(2, 0, 1), fs.rmSync(head)), 9, 'headMissing'],
])('%s is found, also after more records and a restart', async (_name, tamper, brokenAt, problem) => {
  setClock('2020-03-15');
  const log = await threeMonths();
  tamper(log);
  const audit = openAudit(log.home);
  expect(await verify(audit)).toMatchObject({ ok: false, brokenAt, problem });
  await audit.record(ada, entry('later'));
  await openAudit(log.home).record(ada, entry('later still'));
  const after = openAudit(log.home);
  // Once more records follow a resealed one, it is their link to it that fails.
  expect(await verify(after)).toMatchObject({ ok: false, brokenAt: problem === 'headDiffers' ? 10 : brokenAt });
  expect((await list(after, { text: 'LATER' })).records).toHaveLength(2);
});

test.each(['2020-03-15', '2020-04-15', '2019-01-01'])('what a kill leaves is no break, on %s', async (today) => {
  setClock(today);
  const { home, head } = await threeMonths();
  const behind = fs.readFileSync(head);
  await openAudit(home).record(ada, entry('its head was not written'));
  fs.writeFileSync(head, behind);
  fs.appendFileSync(auditFiles(home).at(-1)!, '{"seq":11,"ts":"20');

  const audit = openAudit(home);
  expect(await verify(audit)).toMatchObject({ ok: true, records: 10 });
  await audit.record(ada, entry('next'));
  expect((await list(audit, { limit: 2 })).records).toMatchObject([
    { seq: 12, resource: 'next' },
    { action: 'audit.repair', reason: expect.stringContaining('18 bytes') },
  ]);

  const last = auditFiles(home).at(-1)!;
  fs.truncateSync(last, fs.statSync(last).size - 1);
  await openAudit(home).record(ada, entry('after a line that lacks only its end'));
  expect(await verify(openAudit(home))).toMatchObject({ ok: true, records: 13 });
  expect(auditFiles(home)).toHaveLength(today === '2020-04-15' ? 4 : 3);
});

test('pages run through every record once, across chunks and months, while more are written', async () => {
  const home = tempFolder(onTestFinished);
  await fillAudit(home, ['2020-01', '2020-02'], 450);
  const audit = openAudit(home);
  const seen: string[] = [];
  let cursor: string | null | undefined;
  do {
    const page = await list(audit, { cursor });
    seen.push(...page.records.map(({ resource }) => resource));
    cursor = page.next;
    await audit.record(ada, entry('meanwhile', 'abc-1'));
  } while (cursor);
  expect(seen).toEqual(Array.from({ length: 900 }, (_, index) => `src/模块-${900 - index}.ts`));
  const counted = async (query: object) => (await list(audit, query)).records.length;
  const filters = [{ task: 'ABC' }, { text: '模块-77' }, { kind: 'people' }, { decision: 'deny' }, { user: 'ad' }];
  expect(await Promise.all(filters.map(counted))).toEqual([9, 11, 0, 0, 0]);
});

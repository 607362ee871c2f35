import path from 'node:path';
import type { AuditRecord, Receipt } from '@shared/domain/audit';
import { kindOfAction } from '@shared/domain/audit-terms';
import { clipEnd } from '@shared/domain/clip';
import { findTool } from '@shared/tools';
import type { ToolCallRow } from '../store/rows';
import type { TaskServices } from '../tasks/context';
import type { TaskRef } from '../tasks/ledger';
import type { SentDetails } from './departures';
import { parseObject } from './record';
import { findRecords } from './search';

/** More than anyone reads in one list. The log has the rest. */
const MAX_ITEMS = 300;
const MAX_ITEM_LENGTH = 500;

function first<Item>(items: Item[]): { items: Item[]; more: number } {
  return { items: items.slice(0, MAX_ITEMS), more: Math.max(items.length - MAX_ITEMS, 0) };
}

function writtenBy({ name, arguments: text }: ToolCallRow): string[] {
  const tool = findTool(name);
  if (tool?.home !== 'exec' || tool.idempotent) return [];
  return tool.effects(parseObject(text)).flatMap((effect) => ('path' in effect ? effect.path : []));
}

type Server = Omit<Receipt['sent'][number], 'files'> & { files: Set<string> };

function addRequest(servers: Map<string, Server>, { resource, reason }: AuditRecord): void {
  const { local = false, bytes = 0, files = [], commandOutput = false } = parseObject(reason) as Partial<SentDetails>;
  const origin = URL.parse(resource)?.origin ?? resource;
  const server = servers.get(origin) ?? { origin, local, requests: 0, bytes: 0, files: new Set(), commandOutput };
  server.requests++;
  server.bytes += bytes;
  server.commandOutput ||= commandOutput;
  for (const file of files) server.files.add(file);
  servers.set(origin, server);
}

/** What was sent and refused comes from the audit log. The rest comes from the database, which knows how calls ended. */
export async function makeReceipt({ store, ledger, audit }: TaskServices, ref: TaskRef): Promise<Receipt> {
  const taskId = ref.id;
  const { row, patch } = await ledger.read(ref);
  const { calls, runs } = await store.transact(ref.tenant, async ({ toolCalls, commandRuns }) => ({
    calls: await toolCalls.find({ taskId, state: 'finished' }, { order: { startedAt: 'ASC' } }),
    runs: await commandRuns.find({ taskId }, { order: { number: 'ASC' } }),
  }));
  // A task that continues another also holds that one's calls.
  const done = calls.filter(({ errorCode, startedAt }) => errorCode === null && (startedAt ?? '') >= row.createdAt);
  const given = (tool: string, argument: string): string[] =>
    done.filter(({ name }) => name === tool).map((call) => String(parseObject(call.arguments)[argument]));

  const servers = new Map<string, Server>();
  const refused: string[] = [];
  const segments = (await audit.snapshot(ref.tenant)).segments.filter(
    ({ month }) => month >= row.createdAt.slice(0, 7),
  );
  for await (const { record } of findRecords(segments, { task: taskId })) {
    const { action, resource, decision } = record;
    if (decision === 'deny' || decision === 'rejected') refused.push(`${action} ${resource}`.trim());
    else if (kindOfAction(action) === 'requests') addRequest(servers, record);
  }

  const shown = (text: string): string => clipEnd(ledger.redactor.redact(text), MAX_ITEM_LENGTH);
  const texts = (items: string[]): Receipt['read'] => {
    const listed = first([...new Set(items)]);
    return { ...listed, items: listed.items.map(shown) };
  };
  const paths = (items: string[]): Receipt['read'] => texts(items.map(path.posix.normalize).sort());
  const changed = patch?.changes.flatMap((change) => [change.path, change.from ?? change.path]) ?? [];
  return {
    taskId,
    read: paths(given('read_file', 'path')),
    searched: texts([...given('search_text', 'query'), ...given('find_references', 'symbol')]),
    wrote: paths([...done.flatMap(writtenBy), ...(row.planApproved ? changed : [])]),
    applied: paths(row.applied ?? []),
    ran: first(runs.map(({ command, exitCode, errorCode }) => ({ command: shown(command), exitCode, errorCode }))),
    sent: [...servers.values()].map((server) => ({ ...server, files: paths([...server.files]) })),
    refused: texts(refused.reverse()),
  };
}

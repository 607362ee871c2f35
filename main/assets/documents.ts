// The bytes of each asset, masked.
import { open } from 'node:fs/promises';
import path from 'node:path';
import type { DocumentKind } from '@shared/domain/asset-terms';
import type { EventBody } from '@shared/domain/events';
import { inline, reportAsMarkdown } from '@shared/domain/report-markdown';
import { fillIn } from '@shared/domain/report-words';
import { MASK } from '@shared/domain/sensitive-files';
import { toErrorData } from '@shared/errors';
import { In, MoreThan } from 'typeorm';
import { diagnosticsOf } from '../checks/readings';
import type { Redactor } from '../gate/redact';
import { buildReport } from '../modes/report';
import { PAGE_ROWS } from '../store/paging';
import type { EventRow, PatchRow } from '../store/rows';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { readChunk } from '../tasks/artifacts';
import { artifactFolder, type CallerContext } from '../tasks/context';
import { presentTask } from '../tasks/present';
import type { TaskRecord } from '../tasks/record';
import { shownScope } from '../tasks/shown';
import { listDocuments } from './catalog';
import { maskData, maskText } from './masking';
import * as sections from './sections';

/** More would make the whole task too slow for most Markdown viewers. */
const MAX_INLINE_PATCH_BYTES = 512 * 1024;

export interface Source extends CallerContext {
  record: TaskRecord;
  words: sections.Words;
  /** Told when a patch lacks a file, or holds a mask. */
  onMasked(): void;
}

/** Without a redactor the bytes are as they were stored. */
export async function* artifactBytes(source: Source, name: string, redactor: Redactor | null): AsyncGenerator<Buffer> {
  const file = await open(path.join(artifactFolder(source.dataFolder, source.ref), name));
  try {
    // A command that never stops writing must not keep this from ending.
    const { size } = await file.stat();
    for (let offset = 0; offset < size;) {
      const { base64, nextOffset } = await readChunk(file, offset, redactor);
      yield Buffer.from(base64, 'base64');
      if (nextOffset === offset) return;
      offset = nextOffset;
    }
  } finally {
    await file.close();
  }
}

export async function* patchBytes(source: Source): AsyncGenerator<Buffer> {
  const { record, exec, ledger, words } = source;
  const { baseTree, tree } = record.patch as PatchRow;
  const scope = await shownScope(source, record);
  const { artifact, leftOut } = await onceMoreIfWorkerDies(() =>
    exec.call('writeShownPatch', { scope, baseTree, tree }),
  );
  if (leftOut.length > 0) source.onMasked();
  // Git passes over what stands before the first file.
  for (const file of leftOut) yield Buffer.from(`# ${fillIn(words.asset.sensitive, { path: JSON.stringify(file) })}\n`);
  for await (const chunk of artifactBytes(source, artifact, ledger.redactor)) {
    if (chunk.includes(MASK)) source.onMasked();
    yield chunk;
  }
}

/** A page at a time, so that the broker serves others in between. */
async function* eventPages(source: Source, types?: EventBody['type'][]): AsyncGenerator<EventBody[]> {
  const { store, ref, ledger } = source;
  for (let after = 0; ;) {
    const where = { taskId: ref.id, sequence: MoreThan(after), ...(types && { type: In(types) }) };
    const rows: EventRow[] = await store.transact(ref.tenant, ({ events }) =>
      events.find(where, { order: { sequence: 'ASC' }, take: PAGE_ROWS }),
    );
    const page: EventBody[] = [];
    for (const { body } of rows) page.push(await maskData(ledger.redactor, body));
    yield page;
    if (rows.length < PAGE_ROWS) return;
    after = Math.max(...rows.map(({ sequence }) => sequence));
  }
}

async function answersOf(source: Source, withAnalysis: boolean): Promise<string> {
  const spoken = withAnalysis ? (['session-started', 'user-message', 'assistant-message'] as const) : [];
  const events: EventBody[] = [];
  for await (const page of eventPages(source, ['questions-required', 'questions-answered', ...spoken]))
    events.push(...page);
  return sections.answersSection(events, source.words);
}

async function testsOf({ store, ref, record, words }: Source): Promise<string> {
  const checks = await store.transact(ref.tenant, (tables) =>
    Promise.all(
      record.checks.map(async (check) => ({
        ...check,
        diagnostics: await diagnosticsOf(tables, ref.id, Number(check.runId)),
      })),
    ),
  );
  const { checksOnly, rerunsFailuresOf } = record.row.options;
  return sections.testsSection(checks, Boolean(checksOnly && rerunsFailuresOf), words);
}

async function sectionOf(source: Source, kind: DocumentKind): Promise<string> {
  const { record, ledger, words } = source;
  if (kind === 'plan' && record.plan) return sections.planSection(await maskData(ledger.redactor, record.plan), words);
  if (kind === 'review' && record.patch?.review) return sections.reviewSection(record.patch.review, words);
  return kind === 'tests' ? testsOf(source) : answersOf(source, record.row.mode === 'analyze');
}

function reportOf({ record, caller, ledger, words }: Source, { withReview = true } = {}): string {
  const report = buildReport(presentTask(record, caller.identity.role), ledger.redactor);
  return reportAsMarkdown(withReview ? report : { ...report, review: null }, words.report);
}

const titleOf = ({ record, ledger }: Source): string => `# ${inline(ledger.redactor.redact(record.row.title))}\n`;

export async function documentText(source: Source, kind: Exclude<DocumentKind, 'patch'>): Promise<string> {
  const text = kind === 'report' ? reportOf(source) : `${titleOf(source)}\n${await sectionOf(source, kind)}\n`;
  return maskText(source.ledger.redactor, text);
}

async function inlinePatch(source: Source): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of patchBytes(source)) {
    if ((bytes += chunk.length) > MAX_INLINE_PATCH_BYTES) return source.words.asset.patchLeftOut;
    chunks.push(chunk);
  }
  return sections.fenced(Buffer.concat(chunks).toString(), 'diff');
}

/** The documents that have not been deleted, the conversation and the patch. */
export async function* wholeTaskText(source: Source): AsyncGenerator<string> {
  const { record, ledger, words } = source;
  const masked = (text: string): Promise<string> => maskText(ledger.redactor, text);
  const kinds = new Set((await listDocuments(source, record)).map(({ kind }) => kind));
  yield await masked(kinds.has('report') ? reportOf(source, { withReview: false }) : titleOf(source));
  for (const kind of ['plan', 'answers', 'tests', 'review'] as const)
    if (kinds.has(kind)) yield await masked(`\n${await sectionOf(source, kind)}\n`);
  yield `\n## ${words.asset.conversation}\n`;
  for await (const page of eventPages(source))
    yield page
      .map((event) => sections.conversationPart(event, words))
      .join('')
      .replaceAll('\n\n\n', '\n\n');
  if (!kinds.has('patch')) return;
  // The rest is worth having where the project's folder, and with it the change, is gone.
  const patch = await inlinePatch(source).catch((error: unknown) => inline(toErrorData(error).message));
  yield `\n## ${words.asset.patch}\n\n${patch}\n`;
}

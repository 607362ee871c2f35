import type { Brief, Claim } from '@shared/domain/brief';
import { briefSections, describeClaim, type Doubt, placeOf, sectionTitles } from '@shared/domain/brief-terms';
import type { Caller } from '@shared/domain/caller';
import type { ViewScope } from '@shared/workers/indexer';
import type { BriefState } from '@shared/workers/indexer-brief';
import { projectScope } from '../search/scope';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import type { TaskServices } from '../tasks/context';
import type { BriefRow } from './tables';

/** A model that invents more of its files than this has likely invented what it says of the others. */
const MAX_DROPPED_SHARE = 0.25;
const DOUBTS_FOR_LOW = 3;

export interface BriefReader {
  services: TaskServices;
  caller: Caller;
  projectId: string;
}

export interface CurrentBrief extends Omit<Brief, 'writing' | 'error'> {
  keyDigest: string;
}

/** A brief goes to models, so it knows only the files that tasks may read. */
export function briefScope(reader: BriefReader): Promise<ViewScope> {
  return projectScope(reader, 'task');
}

export function cachedBrief({ services, caller, projectId }: BriefReader): Promise<BriefRow | null> {
  return services.store.transact(caller.identity.tenant, ({ briefs }) => briefs.first({ projectId }));
}

/** Drops each claim whose file is not there, and each line number beyond its file's end. */
export async function verifyClaims(reader: BriefReader, claims: Claim[]): Promise<BriefState & { claims: Claim[] }> {
  const paths = [...new Set(claims.map(({ path }) => path))];
  const params = { scope: await briefScope(reader), paths };
  const { lines, ...state } = await onceMoreIfWorkerDies(() =>
    reader.services.supervisor.indexer().call('checkBrief', params),
  );
  const verified = claims.flatMap(({ line, ...claim }) => {
    const length = lines[paths.indexOf(claim.path)] ?? null;
    return length === null ? [] : { ...claim, ...(line !== undefined && line >= 1 && line <= length && { line }) };
  });
  return { ...state, claims: verified };
}

export function maskClaims({ ledger: { redactor } }: TaskServices, claims: Claim[]): Claim[] {
  return claims.map((claim) => ({
    ...claim,
    subject: redactor.redact(claim.subject),
    text: redactor.redact(claim.text),
  }));
}

export async function gatherFacts(reader: BriefReader): Promise<BriefRow> {
  const { services, caller, projectId } = reader;
  const scope = await briefScope(reader);
  const found = await onceMoreIfWorkerDies(() => services.supervisor.indexer().call('gatherBrief', { scope }));
  const fields = {
    facts: { ...found, claims: maskClaims(services, found.claims) },
    gatheredAt: new Date().toISOString(),
  };
  return services.store.transact(caller.identity.tenant, async ({ briefs }) => {
    const known = await briefs.first({ projectId });
    const row = { projectId, written: known?.written ?? null, ...fields };
    await (known ? briefs.update({ projectId }, fields) : briefs.insert(row));
    return row;
  });
}

/** The model's claims lead each section. Its account of a module takes the place of the detected one. */
function inOrder(claims: Claim[]): Claim[] {
  const keyOf = ({ section, subject }: Claim): string =>
    section === 'modules' && subject ? subject.replace(/\/$/, '') : '';
  const { model = [], detected = [] } = Object.groupBy(claims, ({ source }) => source);
  const written = new Set(model.map(keyOf).filter(Boolean));
  const merged = [...model, ...detected.filter((claim) => !written.has(keyOf(claim)))];
  return briefSections.flatMap((name) => merged.filter(({ section }) => section === name));
}

function present({ facts, gatheredAt, written }: BriefRow, verified: Claim[], keyDigest: string): CurrentBrief {
  const kept = verified.filter(({ source }) => source === 'model').length;
  const dropped = written ? written.dropped + written.claims.length - kept : 0;
  const outdated = written !== null && written.keyDigest !== keyDigest;
  const ofWriting: (Doubt | false)[] = [
    !written && 'detectedOnly',
    outdated && 'outdated',
    dropped > (dropped + kept) * MAX_DROPPED_SHARE && 'dropped',
    written !== null && written.confidence !== 'high' && 'unsure',
  ];
  const doubts = [...facts.doubts, ...ofWriting.filter((doubt) => doubt !== false)];
  const isLow = doubts.length >= DOUBTS_FOR_LOW || written?.confidence === 'low';
  return {
    claims: inOrder(verified),
    confidence: { level: isLow ? 'low' : doubts.length > 0 ? 'medium' : 'high', doubts },
    gatheredAt,
    written: written && { model: written.model, writtenAt: written.writtenAt, outdated, dropped },
    keyDigest,
  };
}

/** Checks the cached brief against the files, and gathers the facts anew where they are behind. It asks no model. */
export async function currentBrief(reader: BriefReader, lookedAtBy: 'person' | 'task'): Promise<CurrentBrief> {
  const verify = ({ facts, written }: BriefRow): ReturnType<typeof verifyClaims> =>
    verifyClaims(reader, [...facts.claims, ...(written?.claims ?? [])]);
  const cached = await cachedBrief(reader);
  if (cached) {
    const { claims, keyDigest, fileCount } = await verify(cached);
    const lostNoFile = claims.filter(({ source }) => source === 'detected').length === cached.facts.claims.length;
    // A task's start does not wait for counts that are off by a few files.
    const countsHold = lookedAtBy === 'task' || (fileCount === cached.facts.fileCount && lostNoFile);
    if (keyDigest === cached.facts.keyDigest && countsHold) return present(cached, claims, keyDigest);
  }
  const gathered = await gatherFacts(reader);
  const { claims, keyDigest } = await verify(gathered);
  return present(gathered, claims, keyDigest);
}

/** For a model. Within `maxLength`, every section keeps its first claims. */
export function describeClaims(claims: Claim[], maxLength: number): string {
  const sections = briefSections.map((name) => ({
    title: sectionTitles[name],
    lines: claims
      .filter(({ section }) => section === name)
      .map((claim) => `- ${[claim.subject, describeClaim(claim)].filter(Boolean).join(': ')} (${placeOf(claim)})`),
  }));
  for (let most = Math.max(...sections.map(({ lines }) => lines.length)); ; most--) {
    const text = sections
      .flatMap(({ title, lines }) => (lines.length > 0 ? [`${title}:`, ...lines.slice(0, most)] : []))
      .join('\n');
    if (text.length <= maxLength || most <= 1) return text;
  }
}

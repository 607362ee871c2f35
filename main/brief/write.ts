import type { BriefProgress } from '@shared/domain/brief';
import { clipEnd } from '@shared/domain/clip';
import { asData } from '@shared/domain/conversation';
import { ForgeError, hasCode } from '@shared/errors';
import type { BriefFacts } from '@shared/workers/indexer-brief';
import { askModel } from '../models/ask';
import { learnSecretsIn } from '../sensitive-files';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { type BriefReader, briefScope, describeClaims, gatherFacts, maskClaims, verifyClaims } from './current';
import { readReply } from './reply';
import type { WrittenPart } from './tables';
import system from './writer.md?raw';

/** About 8,000 tokens. It is halved for a model whose window is too small, down to the minimum. */
const MAX_MATERIAL_LENGTH = 32_000;
const MIN_MATERIAL_LENGTH = 4000;
const FACTS_SHARE = 0.25;
/** A model that has failed to mend its reply twice will fail again. */
const MAX_REPAIRS = 2;
const MAX_QUOTED_REPLY_LENGTH = 2000;

export interface Occasion {
  signal: AbortSignal;
  report(stage: BriefProgress['stage']): void;
}

/** No task may have run here yet, so the mask may not know this project's secrets. */
async function learnSecrets(reader: BriefReader): Promise<void> {
  const { project, patterns } = await briefScope(reader);
  await learnSecretsIn(reader.services, { root: project.root, ripgrepPath: project.ripgrepPath, patterns });
}

async function readMaterial(
  reader: BriefReader,
  { claims }: BriefFacts,
  maxLength: number,
): Promise<{ text: string; files: string[] }> {
  const { supervisor, ledger } = reader.services;
  const facts = describeClaims(claims, maxLength * FACTS_SHARE);
  const params = { scope: await briefScope(reader), maxLength: maxLength - facts.length };
  const excerpts = await onceMoreIfWorkerDies(() => supervisor.indexer().call('excerptsForBrief', params));
  if (excerpts.length === 0) {
    throw new ForgeError('INVALID_INPUT', 'The project has no README, manifest or source file to write a brief from.');
  }
  const quoted = excerpts.map(({ path, text }) => `File: ${path}\n${text}`).join('\n\n');
  const text = `# Detected facts\n${asData(facts)}\n\n# Key files\n${asData(quoted)}`;
  const files = new Set([...excerpts, ...claims.filter((claim) => claim.text)].map(({ path }) => path));
  return { text: ledger.redactor.redact(text), files: [...files] };
}

async function draftFrom(
  reader: BriefReader,
  { text, files }: { text: string; files: string[] },
  { signal, report }: Occasion,
): Promise<Omit<WrittenPart, 'keyDigest' | 'writtenAt'>> {
  const { services, caller, projectId } = reader;
  for (let [repairs, request] = [0, 'Write the brief now, as one JSON object.']; ; repairs++) {
    signal.throwIfAborted();
    report(repairs === 0 ? 'asking' : 'repairing');
    const errand = { purpose: 'summariser', system, text: `${text}\n\n${request}`, files, signal } as const;
    const reply = await askModel(services, caller, { ...errand, projectId });
    const draft = readReply(reply.text);
    if (typeof draft !== 'string') {
      const claims = maskClaims(services, (await verifyClaims(reader, draft.claims)).claims);
      const dropped = draft.claims.length - claims.length;
      if (claims.length > 0) return { claims, dropped, confidence: draft.confidence, model: reply.model };
    }
    const problem = typeof draft === 'string' ? draft : 'no claim names a file of the project';
    if (repairs === MAX_REPAIRS) {
      throw new ForgeError('MODEL_RESPONSE_INVALID', `${reply.model} wrote no usable brief: ${problem}.`, {
        detail: 'The detected facts still show. Try again, or assign a stronger model as the summariser.',
        recoverable: true,
      });
    }
    const quote = asData(clipEnd(services.ledger.redactor.redact(reply.text), MAX_QUOTED_REPLY_LENGTH));
    request = `# Your last reply\n${quote}\n\nIt cannot be used: ${problem}. Reply with the whole JSON object, corrected.`;
  }
}

/** Has the summariser write its part. Until that has succeeded, the earlier one stays. */
export async function writeBrief(reader: BriefReader, occasion: Occasion): Promise<void> {
  const { services, caller, projectId } = reader;
  await learnSecrets(reader);
  const { facts } = await gatherFacts(reader);
  for (let length = MAX_MATERIAL_LENGTH; ; length /= 2) {
    try {
      const draft = await draftFrom(reader, await readMaterial(reader, facts, length), occasion);
      const written = { ...draft, keyDigest: facts.keyDigest, writtenAt: new Date().toISOString() };
      return await services.store.transact(caller.identity.tenant, async ({ briefs }) => {
        if (!occasion.signal.aborted) await briefs.update({ projectId }, { written });
      });
    } catch (error) {
      if (!hasCode(error, 'MODEL_CONTEXT_OVERFLOW') || length <= MIN_MATERIAL_LENGTH) throw error;
    }
  }
}

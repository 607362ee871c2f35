import type { Caller } from '@shared/domain/caller';
import { pathPatterns } from '@shared/domain/path-rules';
import { CHUNK_BYTES } from '@shared/domain/terminal-limits';
import { plainText } from '@shared/domain/terminal-text';
import { hasCode } from '@shared/errors';
import { getProject } from '../projects/projects';
import { learnSecretsIn } from '../sensitive-files';
import type { Services } from '../services';
import { readSettings } from '../settings';
import type { TerminalRecord } from './records';

const DEFAULT_LINES = 200;
/** Read ahead of what is given out. It is longer than a private key, so one that the cut divides is seen whole. */
const MARGIN_BYTES = 16 * 1024;
const secretName = /(^|_)((API)?KEY|TOKEN|SECRET|PASS(WORD|WD)?|CREDENTIALS?)(_|$)/i;

/** A shell has the user's whole environment, and can print any of the project's sensitive files. */
async function learnSecrets(services: Services, caller: Caller, record: TerminalRecord): Promise<void> {
  const { store, redactor, policies } = services;
  const { project, settings } = await store.transact(record.tenant, async (tables) => ({
    project: await getProject(tables, record.projectId),
    settings: await readSettings(tables),
  }));
  redactor.remember(caller.model.apiKey);
  for (const [name, value] of Object.entries(caller.variables)) {
    if (secretName.test(name) && !value.startsWith('/')) redactor.remember(value);
  }
  const patterns = pathPatterns(project.access, await policies.resolve(caller));
  for (const root of new Set([project.path, record.cwd])) {
    try {
      await learnSecretsIn(services, { root, ripgrepPath: settings.ripgrepPath, patterns });
    } catch (error) {
      if (!hasCode(error, 'PROJECT_NOT_FOUND')) throw error;
    }
  }
}

async function readEnd({ terminals }: Services, record: TerminalRecord): Promise<{ bytes: Buffer; isCut: boolean }> {
  const { size } = await terminals.read(record, { offset: Number.MAX_SAFE_INTEGER });
  const start = Math.max(record.clearedAt, size - CHUNK_BYTES - MARGIN_BYTES);
  const pieces: Buffer[] = [];
  for (let offset = start; offset < size;) {
    const chunk = await terminals.read(record, { offset });
    const bytes = Buffer.from(chunk.base64, 'base64');
    if (bytes.length === 0) break;
    pieces.push(bytes);
    offset = chunk.offset + bytes.length;
  }
  return { bytes: Buffer.concat(pieces), isCut: start > record.clearedAt };
}

export async function readTail(
  services: Services,
  caller: Caller,
  record: TerminalRecord,
  lineCount: number = DEFAULT_LINES,
): Promise<{ text: string; clipped: boolean }> {
  await learnSecrets(services, caller, record);
  const { bytes, isCut } = await readEnd(services, record);
  const whole = plainText(bytes.toString());
  const margin = isCut ? plainText(bytes.toString('utf8', 0, MARGIN_BYTES)).length : 0;
  const redactor = services.redactor.within(caller.identity.tenant);
  const start = redactor.find(whole).find(([from, to]) => from < margin && margin < to)?.[1] ?? margin;
  const lines = redactor.redact(whole.slice(start)).trimEnd().split('\n');
  if (isCut && lines.length > 1) lines.shift();
  return { text: lines.slice(-lineCount).join('\n').toWellFormed(), clipped: isCut || lines.length > lineCount };
}

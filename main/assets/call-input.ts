import { clipEnd } from '@shared/domain/clip';
import { pathPatterns, pathRules } from '@shared/domain/path-rules';
import { PAGE_BYTES } from '../store/paging';
import type { CallerContext } from '../tasks/context';
import { learnSecrets } from '../tasks/secrets';

/** A few screens. The change itself is in the diff. */
const MAX_INPUT_LENGTH = 12_000;
/** Where a call names a file: in a field of its own, or in a header of its patch. */
const namedFile = /^(?:path|from|to): (.+)|^(?:---|\+\+\+) "?(?:[ab]\/)?([^"\t\n]+)/gm;

/** One field after another with their text unescaped, which reads better than JSON and hides no secret from the mask. */
export function describeArguments(json: string): string {
  try {
    return Object.entries(JSON.parse(json) as object)
      .map(([name, value]) => {
        const text = typeof value === 'string' ? value : JSON.stringify(value);
        return `${name}:${text.includes('\n') ? '\n' : ' '}${text}`;
      })
      .join('\n');
  } catch {
    return json;
  }
}

/** The call's JSON, once the secrets to mask in it are known. Null where it is about a sensitive file. */
async function showableArguments(context: CallerContext, callId: string): Promise<string | null> {
  const { store, ledger, policies, caller, ref } = context;
  const call = await store.transact(ref.tenant, ({ toolCalls }) => toolCalls.first({ taskId: ref.id, id: callId }));
  if (!call) return null;
  const record = await ledger.read(ref);
  const text = describeArguments(call.arguments);
  const { isSensitive } = pathRules(pathPatterns(record.project.access, await policies.resolve(caller)));
  const files = [...text.matchAll(namedFile)].map(([, field, header]) => (field ?? header ?? '').trim());
  if (files.some((file) => file && isSensitive(file.replaceAll('\\', '/').replace(/^(\.?\/)+/, '')))) return null;
  await learnSecrets(context, record);
  return call.arguments;
}

export async function callInput(context: CallerContext, callId: string): Promise<string | null> {
  const json = await showableArguments(context, callId);
  return json === null ? null : clipEnd(context.ledger.redactor.redact(describeArguments(json)), MAX_INPUT_LENGTH);
}

export async function callArguments(context: CallerContext, callId: string): Promise<Record<string, unknown> | null> {
  const json = await showableArguments(context, callId);
  if (json === null || Buffer.byteLength(json) > PAGE_BYTES) return null;
  const mask = (_name: string, value: unknown): unknown =>
    typeof value === 'string' ? context.ledger.redactor.redact(value) : value;
  try {
    const args: unknown = JSON.parse(json, mask);
    return typeof args === 'object' && !Array.isArray(args) ? (args as Record<string, unknown> | null) : null;
  } catch {
    // The model's words need not be JSON.
    return null;
  }
}

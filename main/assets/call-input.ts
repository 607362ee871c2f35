import { clipEnd } from '@shared/domain/clip';
import { pathPatterns, pathRules } from '@shared/domain/path-rules';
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

export async function callInput(context: CallerContext, callId: string): Promise<string | null> {
  const { store, ledger, policies, caller, ref } = context;
  const call = await store.transact(ref.tenant, ({ toolCalls }) => toolCalls.first({ taskId: ref.id, id: callId }));
  if (!call) return null;
  const record = await ledger.read(ref);
  const text = describeArguments(call.arguments);
  const { isSensitive } = pathRules(pathPatterns(record.project.access, await policies.resolve(caller)));
  const files = [...text.matchAll(namedFile)].map(([, field, header]) => (field ?? header ?? '').trim());
  if (files.some((file) => file && isSensitive(file.replaceAll('\\', '/').replace(/^(\.?\/)+/, '')))) return null;
  await learnSecrets(context, record);
  return clipEnd(ledger.redactor.redact(text), MAX_INPUT_LENGTH);
}

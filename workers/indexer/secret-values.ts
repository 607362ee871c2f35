import { stat } from 'node:fs/promises';
import path from 'node:path';
import { pathRules } from '@shared/domain/path-rules';
import { isExamplePath } from '@shared/domain/sensitive-files';
import { noPatterns } from '@shared/domain/shown-paths';
import { readSensitiveEntries, type SensitiveEntry } from '@shared/node/sensitive-entries';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import type { IndexerScope } from '@shared/workers/indexer';
import { listEveryFile } from './file-list';

/** Those nearest the root come first, so that a folder of test keys cannot crowd out the real `.env`. */
const MAX_FILES = 200;
/** Together they fit in one message. */
const MAX_TOTAL_LENGTH = 60_000;
const MAX_VALUE_LENGTH = 4096;
/** Anything shorter turns up in ordinary text, whatever it is called. */
const MIN_PASSWORD_LENGTH = 6;
const MIN_RANDOM_LENGTH = 12;

const secretName =
  /(pass(word|wd|phrase)?|pwd?|secret|token|auth|credentials?|salt|(api|app|access|secret|private|master|signing|encryption|license)[_.-]?key)s?(\.\d+)?$/i;
const placeholder =
  /^(localhost|(my)?(password|secret)|postgres(ql)?|mariadb|example|default|development|production|testing|required|optional|(dis|en)abled|undefined|change_?me|\[?redacted\]?|(?<filler>.)\k<filler>*|<.*>|\$\{.*\}|\$[A-Z_]+|\{\{.*\}\})$/i;
/** Numbers, dates and versions; addresses, hosts and mailboxes; paths; prose and code. A token inside one is found by itself. */
const ordinaryForm =
  /^v?[\d.:/TZ+-]+$|:\/\/|^[\w.@-]+\.[a-z]{2,10}(:\d+)?$|^(~|\.{0,2}|[a-zA-Z]:)[/\\][\w./\\-]*$|[\s(]/;

function looksRandom(text: string): boolean {
  if (text.length < MIN_RANDOM_LENGTH) return false;
  const caseChanges = text.match(/[a-z][A-Z]/g)?.length ?? 0;
  return (/\d/.test(text) && /[a-z]/i.test(text)) || caseChanges * 5 > text.length;
}

function decoded(text: string): string {
  return new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? text;
}

/** What gives access in an entry: all of its value, or the password and the tokens inside it. */
function secretsOf({ name, value }: SensitiveEntry): string[] {
  const inside = [
    ...value.matchAll(/:\/\/[^\s:/@]{0,200}:([^\s/]{1,200})@/g),
    ...value.matchAll(/(?:password|pwd|secret|token|key)["']?(?:=["']?|>)([^\s;&"'<]+)/gi),
  ].flatMap(([, password = '']) => [password, decoded(password)]);
  const isPassword = secretName.test(name ?? '') || (/key$/i.test(name ?? '') && value.length >= MIN_RANDOM_LENGTH);
  const passwords = [...inside, ...(isPassword ? [value, value.replace(/\\(["\\$])/g, '$1')] : [])];
  const tokens = ordinaryForm.test(value) ? (value.match(/[A-Za-z\d+]{16,}/g) ?? []) : [value];
  return [
    ...passwords.filter((password) => password.length >= MIN_PASSWORD_LENGTH),
    ...tokens.filter(looksRandom),
    ...value.split(/\n|\\n/).filter((line) => /^[A-Za-z\d+/=]{40,}$/.test(line)),
  ].filter(
    (secret) => secret.length <= MAX_VALUE_LENGTH && !placeholder.test(secret) && !/^-----[^\n]*-$/.test(secret),
  );
}

async function entriesOf(root: string, files: string[]): Promise<SensitiveEntry[]> {
  const entries: SensitiveEntry[][] = [];
  for (const file of files.slice(0, MAX_FILES)) {
    try {
      const { absolute } = await resolveWorkspacePath(root, file);
      const found = (await stat(absolute)).isFile() ? await readSensitiveEntries(absolute) : [];
      // A file of one value, as Docker's secrets are, has no name to go by.
      entries.push(found.length === 1 ? found.map(({ name, value }) => ({ name: name ?? 'secret', value })) : found);
    } catch {
      // It is gone, closed to us, or a link that leads out of the project.
    }
  }
  return entries.flat();
}

/** The values in the project's sensitive files that are worth masking, and that ordinary text does not hold by chance. */
export async function findSecretValues(scope: IndexerScope): Promise<string[]> {
  const { paths } = await listEveryFile(scope);
  const { isSensitive } = pathRules(scope.patterns ?? noPatterns);
  const entries = await entriesOf(scope.root, paths.filter(isSensitive));
  const examples = await entriesOf(
    scope.root,
    paths.filter(isExamplePath).filter((file) => !isSensitive(file)),
  );

  // A password for development is often the name of the project, its package or its database.
  const words = new Set(
    [
      path.basename(scope.root),
      ...paths.flatMap((file) => file.split(/[/.]/)),
      ...entries.flatMap(({ name, value }) =>
        name && /(user(name)?|name|db|database|host)$/i.test(name) ? value : [],
      ),
    ].map((word) => word.toLowerCase()),
  );
  const shared = new Set(examples.flatMap(secretsOf));
  const isOrdinary = (secret: string): boolean =>
    shared.has(secret) || (!looksRandom(secret) && words.has(secret.toLowerCase()));

  let length = 0;
  return [...new Set(entries.flatMap(secretsOf))].filter(
    (secret) => !isOrdinary(secret) && (length += secret.length) <= MAX_TOTAL_LENGTH,
  );
}

import { setImmediate } from 'node:timers/promises';
import type { FileEntry } from '../catalog/entry';
import type { View } from '../view';
import { asPattern } from './packing';

/** What one look-up may spend: a few seconds at worst. Files that merely mention a name seldom repay parsing. */
const BUDGET_BYTES = { read: 48 * 1024 * 1024, defining: 2 * 1024 * 1024, mentioning: 512 * 1024 };
const READ_BYTES_BETWEEN_PAUSES = 1024 * 1024;
/** Opening a file costs as much as reading this much of it. */
const OPENING_BYTES = 8 * 1024;

const keyword = 'class|struct|enum|interface|trait|type|record|object|def|fn|fun|func|function|const|val|define';

/** A keyword before the name, a body after its parameters, or a value given to it at the start of a line. */
function definitionPattern(literal: string, restOfName: string, flags: string): RegExp {
  const name = restOfName + literal + restOfName;
  const forms = [
    String.raw`(?<=\b(?:${keyword}) ${name})(?! \*|;)`,
    String.raw`(?<=^(?:func \(.{1,80}\) |[^\n=(.]{0,80})\b${name})\([^;()]{0,300}\)[^;()]{0,80}\{`,
    String.raw`(?<=^${name}) ?[=:]`,
  ];
  // It begins with the literal, which is far quicker to look for than any keyword.
  return new RegExp(String.raw`${literal}${restOfName}\b(?:${forms.join('|')})`, flags);
}

function within(files: FileEntry[], maxBytes: number): FileEntry[] {
  let bytes = 0;
  return files.filter(({ size }) => (bytes += size) - size < maxBytes);
}

/** Of the files that hold the text, as many as can be parsed soon. Those that seem to define it come first. */
export async function worthParsing(
  view: View,
  files: FileEntry[],
  { text, isWhole }: { text: string; isWhole: boolean },
  effort: number,
): Promise<FileEntry[]> {
  if (files.length === 0) return [];
  const [literal, flags] = [asPattern(text), isWhole ? 'm' : 'im'];
  const mention = new RegExp(isWhole ? String.raw`(?<!\w)${literal}(?!\w)` : literal, flags);
  const [whole, part] = [
    definitionPattern(literal, '', flags),
    definitionPattern(literal, String.raw`\w{0,40}`, flags),
  ];
  const { namesakes = [], others = [] } = Object.groupBy(files, ({ path }) =>
    path.toLowerCase().includes(text.toLowerCase()) ? 'namesakes' : 'others',
  );
  const [defining, definingPart, mentioning]: [FileEntry[], FileEntry[], FileEntry[]] = [[], [], []];
  let [read, pausedAt] = [0, 0];
  for (const file of [...namesakes, ...others]) {
    if ((read += file.size + OPENING_BYTES) > BUDGET_BYTES.read * effort) break;
    if (read > pausedAt + READ_BYTES_BETWEEN_PAUSES) pausedAt = await setImmediate(read);
    const content = view.read(file)?.toString() ?? '';
    if (!mention.test(content)) continue;
    (whole.test(content) ? defining : !isWhole && part.test(content) ? definingPart : mentioning).push(file);
  }
  return [
    ...within([...defining, ...definingPart], BUDGET_BYTES.defining * effort),
    ...within(mentioning, BUDGET_BYTES.mentioning * effort),
  ];
}

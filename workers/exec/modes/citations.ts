import fs from 'node:fs/promises';
import type { Citation } from '@shared/domain/modes';
import { shownPaths } from '@shared/domain/shown-paths';
import type { ExecScope } from '@shared/workers/exec';
import { isBinary, statOf } from '../files/entry';
import { resolveFile } from '../tools/workspace';

/** Far more than an answer that anyone reads has. */
const MAX_CITATIONS = 100;
/** As for search: a larger file is data. */
const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_PATH_LENGTH = 300;
/** A longer line has no excerpt: it is minified, and a cut could split a secret so that no mask knows it. */
const MAX_EXCERPT_LENGTH = 300;

const fencedCode = /^ *(```|~~~)[^]*?^ *\1/gm;
const webAddress = /\b[a-z]{2,10}:\/\/\S+/gi;
const lineNumbers = /(?<=[^\s:])(?::|#L)(\d{1,9})(?:[-–]L?(\d{1,9}))?(?!\d|\.\d)/g;
/** The ways to read the text before the numbers as a path: all that is in backticks, a word, and a word's Latin end. */
const pathEnds = [/(?<=`)[^`\n]+$/, /[\p{L}\p{N}_./\\@+~$-]+$/u, /[\w./\\@+~$-]+$/];
const hasExtension = /[^./]\.[a-z]\w{0,9}$/i;
const hostName = /^[^/]+\.(com|org|net|io|dev|app|ai|cn|edu|gov|local|localhost|internal|test|example)$/i;

interface Mention {
  paths: string[];
  line: number;
  endLine: number;
}

interface CitedFile {
  path: string;
  /** Null where it may not, or cannot, be shown. */
  lines: string[] | null;
}

function findMentions(answer: string): Mention[] {
  const text = answer.replace(fencedCode, '').replace(webAddress, '');
  return [...text.matchAll(lineNumbers)].map(({ 1: line, 2: endLine = line, index }) => {
    const before = text.slice(Math.max(0, index - MAX_PATH_LENGTH), index);
    const paths = pathEnds.flatMap((end) => end.exec(before)?.[0].replaceAll('\\', '/') ?? []);
    return { paths, line: Number(line), endLine: Number(endLine) };
  });
}

async function openCited(
  scope: ExecScope,
  given: string,
  isShown: (path: string) => boolean,
): Promise<CitedFile | null> {
  const file = await resolveFile(scope, given).catch(() => null);
  const stats = file && (await statOf(file.absolute).catch(() => null));
  if (!file || !stats?.isFile()) return null;
  const bytes =
    isShown(file.relative) && stats.size <= MAX_FILE_BYTES && (await fs.readFile(file.absolute).catch(() => null));
  if (!bytes || isBinary(bytes)) return { path: file.relative, lines: null };
  const text = bytes.toString();
  return { path: file.relative, lines: text.replace(/[\r\n]$/, '').split(text.includes('\n') ? '\n' : '\r') };
}

function problemOf(file: CitedFile | null, { line, endLine }: Mention): Citation['problem'] {
  if (!file) return 'noFile';
  if (!file.lines) return 'notShown';
  if (line < 1 || endLine < line || endLine > file.lines.length) return 'noLine';
  return file.lines.slice(line - 1, endLine).some((text) => text.trim()) ? null : 'blankLine';
}

/** What names no file counts only if it looks like one, so that `localhost:3000` and `12:30` are left alone. */
export async function checkCitations(scope: ExecScope, text: string): Promise<Citation[]> {
  const isShown = shownPaths(scope.shown?.paths);
  const files = new Map<string, CitedFile | null>();
  const citations = new Map<string, Citation>();
  for (const mention of findMentions(text)) {
    const { paths, line, endLine } = mention;
    let file: CitedFile | null = null;
    for (const path of paths) {
      if (!files.has(path)) files.set(path, await openCited(scope, path, isShown));
      if ((file = files.get(path) ?? null)) break;
    }
    const path = file?.path ?? paths.findLast((each) => hasExtension.test(each));
    if (!path || (!file && hostName.test(path))) continue;
    const problem = problemOf(file, mention);
    const first = problem ? '' : (file?.lines?.slice(line - 1, endLine).find((each) => each.trim()) ?? '').trim();
    const excerpt = first.length > MAX_EXCERPT_LENGTH ? '' : first;
    citations.set(`${path}:${line}-${endLine}`, { path, line, endLine, verified: !problem, problem, excerpt });
    if (citations.size === MAX_CITATIONS) break;
  }
  return [...citations.values()];
}

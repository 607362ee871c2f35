// The gate judges the paths that this finds, and the handler touches no others. It runs in the broker, in one pass.
import { clipEnd } from '../domain/clip';
import { ForgeError } from '../errors';
import { type PatchNames, readGitNames, readNames, unquote } from './patch-names';

/** Each is several times what a model writes in one reply. */
const MAX_PATCH_LENGTH = 1_000_000;
const MAX_FILES = 100;
const MAX_HUNKS = 500;
/** Enough of a line to recognise it. */
const MAX_QUOTED_LENGTH = 80;

export interface PatchLine {
  marker: ' ' | '-' | '+';
  text: string;
}

/** Counts and line numbers are not kept, because models get them wrong. */
export interface PatchHunk {
  lines: PatchLine[];
  /** A line above the hunk, as in `@@ def total():`. */
  below?: string;
  atEnd?: boolean;
  oldLacksNewline?: boolean;
  newLacksNewline?: boolean;
}

export interface FilePatch extends PatchNames {
  hunks: PatchHunk[];
  isExecutable?: boolean;
}

function invalid(cause: string, detail = 'Write a unified diff: "--- a/PATH", "+++ b/PATH", then "@@" hunks.'): Error {
  return new ForgeError('INVALID_INPUT', `The patch ${cause}.`, { detail: `Nothing was changed. ${detail}` });
}

class PatchReader {
  readonly files: FilePatch[] = [];
  private file: FilePatch | undefined;
  private hunk: PatchHunk | undefined;
  private hunkCount = 0;
  /** Whether `---` and `+++` would name the open file, and not the next. */
  private awaitsNames = false;
  private isRenamed = false;
  private isFenced = false;
  /** Bare empty lines are context that has lost its space, unless they end the hunk. */
  private emptyLines = 0;

  constructor(private readonly lines: string[]) {
    for (let row = 0; row < lines.length; row++) {
      const line = lines[row] ?? '';
      if (this.readNamePair(row)) row++;
      else if (!this.readBoundary(line.trimEnd(), row) && !this.readHeader(line.trimEnd())) this.readBody(line, row);
    }
  }

  private open(names: PatchNames | null, awaitsNames = false): void {
    this.file = names ? { ...names, hunks: [] } : undefined;
    [this.hunk, this.awaitsNames, this.isRenamed] = [undefined, awaitsNames, false];
    if (this.file && this.files.push(this.file) > MAX_FILES) throw invalid(`has over ${MAX_FILES} files`, 'Split it.');
  }

  private openHunk(row: number): PatchHunk {
    if (!this.file) throw invalid(`names no file before line ${row + 1}`);
    if (++this.hunkCount > MAX_HUNKS) throw invalid(`has over ${MAX_HUNKS} hunks`, 'Split it.');
    [this.hunk, this.awaitsNames, this.emptyLines] = [{ lines: [] }, false, 0];
    this.file.hunks.push(this.hunk);
    return this.hunk;
  }

  private readNamePair(row: number): boolean {
    const [old = '', next = '', third = ''] = this.lines.slice(row, row + 3);
    if (!old.startsWith('--- ') || !next.startsWith('+++ ')) return false;
    const names = readNames(old.slice(4), next.slice(4));
    // Inside a hunk these may be a removed "-- x" and an added "++ y".
    const isHeader = !this.hunk || third.startsWith('@@') || !names.from || !names.to || names.from === names.to;
    if (!isHeader) return false;
    const known = [this.file?.from, this.file?.to].filter(Boolean);
    const isOpenFile =
      this.awaitsNames && (known.length === 0 || known.includes(names.from) || known.includes(names.to));
    if (!this.file || !isOpenFile) this.open(names);
    else if (!this.isRenamed) {
      if (this.file.from !== null) this.file.from = names.from;
      if (this.file.to !== null) this.file.to = names.to;
    }
    this.awaitsNames = false;
    return true;
  }

  /** The lines that begin or end a file or a hunk. */
  private readBoundary(line: string, row: number): boolean {
    const [, verb, named = ''] = /^\*\*\* (Add|Update|Delete) File:(.*)/.exec(line) ?? [];
    const name = named.trim();
    if (verb) this.open({ from: verb === 'Add' ? null : name, to: verb === 'Delete' ? null : name });
    else if (line.startsWith('diff --git ')) this.open(readGitNames(line.slice('diff --git '.length)), true);
    else if (/^(?:\*\*\* (?:Begin|End) Patch|diff -|Index: )/.test(line)) this.open(null);
    else if (/^(?:Binary files .* differ|GIT binary patch)$/.test(line)) {
      throw invalid('changes a binary file', 'Only UTF-8 text can be edited.');
    } else if (line.startsWith('```') && (this.isFenced || !this.hunk)) {
      this.isFenced = !this.isFenced;
      if (this.hunk || !this.isFenced) this.open(null);
    } else if (line.startsWith('@@')) {
      const below = line.slice(2).trim();
      // After line numbers, git's own text is only the nearest heading that it could find.
      Object.assign(this.openHunk(row), below && !/^-\d|@@/.test(below) && { below });
    } else if (line === '*** End of File' && this.hunk) this.hunk.atEnd = true;
    else return false;
    return true;
  }

  /** What stands between a file's first line and its first hunk. */
  private readHeader(line: string): boolean {
    const { file } = this;
    const header = /^(rename from|rename to|\*\*\* Move to:|copy from|new file mode|new mode|deleted file mode) (.*)/;
    const [, key, value = ''] = header.exec(line) ?? [];
    if (!file || this.hunk || !key) return false;
    if (key === 'copy from') throw invalid('copies a file', 'Give the copy as a new file.');
    if (key === 'deleted file mode') file.to = null;
    else if (key.startsWith('new')) {
      if (!value.startsWith('100')) throw invalid('makes a link or a submodule', 'A patch can only make files.');
      if (key === 'new file mode') file.from = null;
      file.isExecutable = value === '100755';
    } else {
      file[key === 'rename from' ? 'from' : 'to'] = unquote(value.trim());
      this.isRenamed = true;
    }
    return true;
  }

  private readBody(line: string, row: number): void {
    const first = line.charAt(0);
    const marker = first === ' ' || first === '-' || first === '+' ? first : undefined;
    if (line === '' || line === '\r') this.emptyLines++;
    else if (line.startsWith('\\ ') && this.hunk) {
      const last = this.hunk.lines.at(-1)?.marker;
      if (last !== '+') this.hunk.oldLacksNewline = true;
      if (last !== '-') this.hunk.newLacksNewline = true;
    } else if (this.hunk || (this.file && (marker || !this.awaitsNames))) {
      const { lines } = this.hunk ?? this.openHunk(row);
      for (; this.emptyLines > 0; this.emptyLines--) lines.push({ marker: ' ', text: '' });
      // An unmarked line is taken as context: then it must be in the file, and nothing is dropped in silence.
      lines.push({ marker: marker ?? ' ', text: marker ? line.slice(1) : line });
    } else if (/^(?:\+|-[^- ]|- \s)/.test(line) || (this.isFenced && first === '-')) {
      // Words around a patch are ignored, a list included, but not a change that has lost its file.
      throw invalid(`names no file before line ${row + 1}`);
    }
  }
}

function checkFile(file: FilePatch): FilePatch {
  const { from, to } = file;
  const name = to ?? from;
  if (!name || from === '') throw invalid('has a file without a name');
  const lines = file.hunks.flatMap((hunk) => hunk.lines);
  const stray = lines.find(({ marker, text }) => (from === null ? marker !== '+' && text : !to && marker === '+'));
  if (stray) {
    const [verb, marker] = from === null ? ['creates', '+'] : ['deletes', '-'];
    const quoted = clipEnd(stray.text, MAX_QUOTED_LENGTH);
    throw invalid(`${verb} "${name}", but the line "${quoted}" does not start with "${marker}"`, 'Mark every line.');
  }
  const hunks = file.hunks.filter((hunk) => hunk.lines.some(({ marker }) => marker !== ' '));
  if (from === to && hunks.length === 0 && file.isExecutable === undefined) {
    throw invalid(`changes nothing in "${name}"`, 'Start each removed line with "-", and each new one with "+".');
  }
  return { ...file, hunks };
}

/** Reads a unified diff, or the `*** Begin Patch` form. Throws `INVALID_INPUT` with the cause. */
export function parsePatch(patch: string): FilePatch[] {
  if (patch.length > MAX_PATCH_LENGTH) throw invalid(`is over ${MAX_PATCH_LENGTH} characters long`, 'Split it.');
  if (!patch.isWellFormed()) throw invalid('holds half of a character', 'Give whole characters.');
  // Where only some lines end in CRLF, the CR is part of a file's content.
  const lines = patch.replace(/^\uFEFF/, '').split(/(?<!\r)\n/.test(patch) ? '\n' : '\r\n');
  const { files } = new PatchReader(lines);
  if (files.length === 0) throw invalid('names no file');
  return files.map(checkFile);
}

import { applyPatch, parsePatch, type StructuredPatch } from 'diff';
import { fileIn } from './places';

/** Offsets are into the text that was read. */
export interface FileEdit {
  file: string;
  isNew: boolean;
  start: number;
  end: number;
  text: string;
}

/** Replacing only what differs keeps the caret, the folds and the other findings where they are. */
function difference(before: string, after: string): Pick<FileEdit, 'start' | 'end' | 'text'> {
  const [old, fresh] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
  const shortest = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === fresh[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  return {
    start: old.slice(0, head).join('').length,
    end: old.slice(0, old.length - tail).join('').length,
    text: fresh.slice(head, fresh.length - tail).join(''),
  };
}

function fileOf(folder: string, { newFileName }: StructuredPatch): string | null {
  return newFileName ? fileIn(folder, newFileName.replace(/^b\//, '')) : null;
}

export function filesOf(folder: string, patch: string): string[] {
  return parsePatch(patch).flatMap((part) => fileOf(folder, part) ?? []);
}

/** A finding's patch as edits of the texts that `read` gives. Null unless all of it still fits. */
export async function editsFor(
  folder: string,
  patch: string,
  read: (file: string) => Promise<string | null>,
): Promise<FileEdit[] | null> {
  const edits: FileEdit[] = [];
  // The editor's text has no byte-order mark.
  for (const part of parsePatch(patch.replace(/^([ +-])\uFEFF/gm, '$1'))) {
    const file = fileOf(folder, part);
    if (!file) return null;
    const [before, isNew] = [await read(file), part.oldFileName === '/dev/null'];
    const after = isNew === (before === null) && applyPatch(before ?? '', part);
    if (after === false) return null;
    edits.push({ file, isNew, ...difference(before ?? '', after) });
  }
  return edits;
}

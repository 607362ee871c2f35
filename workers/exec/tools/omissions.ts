// A model that shortens its answer, or copies a shortened result, would replace real code with a note about it.
import { refusal } from './workspace';

/** A placeholder or a notice is short, and this bounds the patterns' work on a minified line. */
const MAX_JUDGED_LENGTH = 200;

/** What tools put in their results in the place of text that they left out. */
const notices = [
  /…\[line cut short\]$/,
  /^\[(?:\d+ lines in all\.|(?:\d+ lines in all\. )?(?:One read gives .*\. )?More follows\. Call again with startLine \d+\.)\]$/,
  /^\[… (?:\d+ characters (?:left out|were not kept)|left out: get_command_output .*) …\]$/,
  /^\[(?:Cut short[.:]|Cut after \d+|Cleared to save room\.|\d+ more files are not shown\.) .*\]$/,
  /^<\/?data-[\da-f]{8}>$/,
  /^\[\uFFFD may stand for .*\]$/,
];

const code =
  '(?:\\w+ ){0,2}(?:code|file|contents?|body|logic|implementation|function|method|class|component|module|import|' +
  'line|test|case|field|prop|propertie|route|handler|style|config|configuration|setting|definition|member)(?:e?s)?';
const rest = `(?:the )?(?:rest|remainder)(?: of (?:the |this |your )?${code})?`;
const earlier = `(?:keep |all |the |your )*(?:existing|previous|original|other|remaining|unchanged|same|more) ${code}`;
const untouched =
  '(?:(?:is|are|remains?|stays?|left|kept) )?(?:unchanged|(?:the )?same(?: as (?:before|above))?|as before|as is|' +
  '(?:omitted|truncated|elided)(?: for brevity)?)';
const whole = (...forms: string[]): RegExp => new RegExp(`^(?:${forms.join('|')})$`);

/** The whole comment must have one of these forms: a sentence that only holds the words is honest. */
const placeholder = whole(
  `(?:the )?(?:rest|remainder) of (?:the |this |your )?${code}`,
  `(?:${rest}|${earlier}) (?:${untouched}|(?:goes |go )?here)`,
  `(?:${code} )?(?:omitted|truncated|elided) for brevity`,
  `(?:keep )?(?:existing|unchanged) code`,
);
/** These could be headings or remarks, were it not for the dots. */
const placeholderWithDots = whole('', rest, earlier, untouched, `${code} ${untouched}`);

const DOTS = /\.{3}|…/;

/** The comment that the line is or ends with. In prose, `#` and `*` start headings and lists. */
function commentIn(line: string, isProse: boolean): string | undefined {
  if (isProse) return /^<!--(.*)-->$/.exec(line)?.[1];
  const match = /\/\*(.*?)\*\/|<!--(.*?)-->|(?:^|\s)(?:\/\/+|#+)(.*)|^(?:--|;+|%+)(.*)|^([[(]?(?:\.{3}|…) .*)/.exec(
    line,
  );
  return match?.slice(1).find((group?: string) => group !== undefined);
}

function isPlaceholder(line: string, isProse: boolean): boolean {
  const comment = line.length > MAX_JUDGED_LENGTH ? undefined : commentIn(line, isProse);
  if (comment === undefined) return false;
  const words = comment
    .toLowerCase()
    .replace(/[\s.…,:*()[\]-]+/g, ' ')
    .trim();
  return placeholder.test(words) || (DOTS.test(comment) && placeholderWithDots.test(words));
}

export function findPlaceholder(path: string, lines: string[]): string | undefined {
  const isProse = /\.(?:mdx?|markdown|rst)$/i.test(path);
  return lines.map((line) => line.trim()).find((line) => isPlaceholder(line, isProse));
}

export function placeholderRefusal(path: string, line: string): Error {
  const detail = 'Write that code out in full, or leave it out of the edit so that it stays.';
  return refusal(`"${line}" would stand in the place of code that is removed from "${path}".`, detail);
}

/** Judges only the lines that an edit adds, so that a file which has such a line can still be edited. */
export function refuseOmissions(path: string, oldLines: string[], newLines: string[]): void {
  const trimmed = (lines: string[]): Set<string> => new Set(lines.map((line) => line.trim()));
  const [before, after] = [trimmed(oldLines), trimmed(newLines)];
  const added = [...after].filter((line) => !before.has(line));
  const notice = added
    .map((line) => line.slice(-MAX_JUDGED_LENGTH))
    .find((line) => notices.some((pattern) => pattern.test(line)));
  if (notice) {
    const message = `The new text for "${path}" holds "${notice}", which is a tool's notice and not part of any file.`;
    throw refusal(message, 'Read the part that was left out, or edit only the lines that you have seen whole.');
  }
  const line = [...before].some((old) => old && !after.has(old)) && findPlaceholder(path, added);
  if (line) throw placeholderRefusal(path, line);
}

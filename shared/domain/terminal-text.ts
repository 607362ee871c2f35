/* eslint-disable no-control-regex -- Control characters are what this is about. */

/**
 * Control sequences, strings such as a title, and short escapes. Unlike strip-ansi's pattern it knows the private ones
 * that shells send, and takes linear time on a string that never ends.
 */
const escapeSequence = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)?|[ -/]*[0-~])/g;
const otherControl = /[\x00-\x07\x0b\x0c\x0e-\x1f\x7f]/g;
/** A line that never ends is converted in pieces of this length. */
const MAX_LINE_LENGTH = 64 * 1024;

/** A progress bar redraws its line after a carriage return, and a line editor rubs characters out. */
function lastState(line: string): string {
  const kept: string[] = [];
  for (const character of line.split('\r').findLast(Boolean) ?? '') {
    if (character === '\b') kept.pop();
    else kept.push(character);
  }
  return kept.join('');
}

/** What a terminal printed, roughly as its screen would have it. */
export function plainText(output: string): string {
  const lines = output.replace(escapeSequence, '').replaceAll('\r\n', '\n').split('\n');
  return lines
    .map((line) => (/[\r\b]/.test(line) ? lastState(line) : line))
    .join('\n')
    .replace(otherControl, '');
}

/** The same for output of any length, wherever its chunks are cut. */
export async function* plainTextOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of chunks) {
    const text = rest + decoder.decode(chunk, { stream: true });
    const lastLine = text.lastIndexOf('\n') + 1;
    const cut = text.length - lastLine > MAX_LINE_LENGTH ? text.length : lastLine;
    rest = text.slice(cut);
    yield plainText(text.slice(0, cut));
  }
  yield plainText(rest + decoder.decode());
}

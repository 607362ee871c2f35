import type { ToolCallContent } from '@agentclientprotocol/sdk';
import { showInvisible } from '@shared/domain/approvals';
import { fenceFor } from '@shared/domain/report-markdown';
import { render } from '../terminal/text';

/** Editors do not wrap code, and the end of a long command must not lie out of sight. */
const WRAP_COLUMNS = 80;
const fittingPart = new RegExp(
  `.{1,${WRAP_COLUMNS}}$|.{${WRAP_COLUMNS / 2},${WRAP_COLUMNS - 1}} |.{${WRAP_COLUMNS}}`,
  'gsu',
);

function wrap(line: string): string {
  return line.match(fittingPart)?.join(`\n${/^ {0,8}/.exec(line)?.[0]}  `) ?? '';
}

/** A view of the command line as a block of code, so that nothing from a model or a repository in it counts as Markdown. */
export function fenced(view: string, { keepLines = false } = {}): string {
  const plain = render(view, false);
  const text = keepLines ? plain : plain.split('\n').map(wrap).join('\n');
  const fence = fenceFor(text, 3);
  return text && `${fence}text\n${text}\n${fence}`;
}

/** For a title, which some editors show as Markdown and others as it is. */
export function inlineCode(text: string): string {
  const shown = showInvisible(text);
  const ticks = fenceFor(shown, 1);
  return ticks.length > 1 ? `${ticks} ${shown} ${ticks}` : shown && `\`${shown}\``;
}

export function asContent(view: string, options?: { keepLines: boolean }): ToolCallContent[] {
  return view.trim() ? [{ type: 'content', content: { type: 'text', text: fenced(view, options) } }] : [];
}

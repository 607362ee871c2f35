// The Markdown of a task's documents. Each is a section, so that it can stand alone or in the whole task.
import { type AssetWords, assetWords } from '@shared/domain/asset-terms';
import { describePlace, describeStack } from '@shared/domain/check-wording';
import type { CheckResult, Diagnostic } from '@shared/domain/checks';
import type { EventBody } from '@shared/domain/events';
import type { PlanVersion, Question } from '@shared/domain/plan';
import {
  code,
  describeReview,
  describeRun,
  fenceFor,
  inline,
  joined,
  list,
  type Part,
  quoted,
} from '@shared/domain/report-markdown';
import { fillIn, type ReportWords, reportWords } from '@shared/domain/report-words';
import type { Review } from '@shared/domain/review';

export interface Words {
  report: ReportWords;
  asset: AssetWords;
}

function translate<Tree extends object>(tree: Tree, given: Map<string, string>, prefix = ''): Tree {
  const entries = Object.entries(tree).map(([name, value]: [string, string | object]) => [
    name,
    typeof value === 'string' ? (given.get(prefix + name) ?? value) : translate(value, given, `${prefix}${name}.`),
  ]);
  return Object.fromEntries(entries) as Tree;
}

export function wordsWith(translations: Record<string, string> = {}): Words {
  return translate({ report: reportWords, asset: assetWords }, new Map(Object.entries(translations)));
}

const paragraphs = (...parts: Part[]): string => joined('\n\n', parts);

export function fenced(text: string, language = 'text'): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

function titledLists<Name extends string>(
  titles: Record<Name, string>,
  lists: NoInfer<Partial<Record<Name, string[]>>>,
): string[] {
  return (Object.keys(titles) as Name[]).flatMap((name) => {
    const items = lists[name] ?? [];
    return items.length > 0 ? `### ${titles[name]}\n\n${list(items.map(inline))}` : [];
  });
}

export function planSection({ version, content }: PlanVersion, { report, asset }: Words): string {
  const steps = content.steps.map(({ title, description, expectedFiles, expectedCommands }, index) => {
    const details = [description && inline(description), [...expectedFiles, ...expectedCommands].map(code).join(', ')];
    return joined('\n', [`${index + 1}. **${inline(title)}**`, list(details).replace(/^(?=.)/gm, '    ')]);
  });
  return paragraphs(
    `## ${fillIn(asset.plan, { version })}`,
    quoted(content.goal),
    `### ${report.headings.steps}`,
    steps.join('\n'),
    ...titledLists(asset.planParts, content),
    content.rollback && `### ${asset.wayBack}\n\n${quoted(content.rollback)}`,
  );
}

export function reviewSection(review: Review, { report, asset }: Words): string {
  return paragraphs(
    `## ${report.headings.review}`,
    describeReview({ review }, report),
    ...titledLists(asset.reviewParts, review),
  );
}

function describeProblem(diagnostic: Diagnostic): string {
  const { test, path, code: rule, message } = diagnostic;
  const heading = [test && `**${inline(test)}**`, path && code(describePlace(diagnostic)), rule && code(rule)];
  return joined('\n', [joined(' ', heading), fenced([message, ...describeStack(diagnostic)].join('\n'))]);
}

export function testsSection(
  checks: (CheckResult & { diagnostics: Diagnostic[] })[],
  isOfFailuresOnly: boolean,
  { report, asset }: Words,
): string {
  const described = checks.map((check) => {
    const { command, durationMs, stale, part, diagnostics, errors, warnings } = check;
    const count = errors + warnings - diagnostics.length;
    return paragraphs(
      `### ${code(command)}`,
      `${describeRun(check, report)}; ${(durationMs / 1000).toFixed(1)} s`,
      stale && asset.stale,
      part && fillIn(asset.part, { command: code(part) }),
      list([...diagnostics.map(describeProblem), count > 0 && fillIn(asset.moreProblems, { count })]),
    );
  });
  return paragraphs(`## ${asset.tests}`, isOfFailuresOnly && asset.failuresOnly, ...described);
}

const said = (speaker: string, text: string): string => `**${speaker}**\n\n${quoted(text)}`;

/** `events` are in order. The analyst's answers count too, each under the request that it answers. */
export function answersSection(events: EventBody[], { asset }: Words): string {
  const answers = new Map(
    events.flatMap((event) => (event.type === 'questions-answered' ? [[event.callId, event.answers] as const] : [])),
  );
  const describe = (event: EventBody): Part => {
    if (event.type === 'session-started') return said(asset.user, event.goal);
    if (event.type === 'user-message') return said(asset.user, event.text);
    if (event.type === 'assistant-message') return event.text.trim() && said(asset.roles[event.role], event.text);
    if (event.type !== 'questions-required') return null;
    const given = answers.get(event.callId) ?? [];
    const answered = ({ text }: Question, index: number): string =>
      `### ${inline(text)}\n\n${given[index] ? quoted(given[index]) : asset.unanswered}`;
    return paragraphs(...event.questions.map(answered));
  };
  return paragraphs(`## ${asset.answers}`, ...events.map(describe));
}

/** An event's part of the conversation. A list item is one line, and all else a paragraph with blank lines around it. */
export function conversationPart(event: EventBody, { report, asset }: Words): string {
  const apart = (text: string): string => `\n${text}\n\n`;
  const item = (...parts: Part[]): string => `- ${joined(' ', parts)}\n`;
  switch (event.type) {
    case 'session-started':
      return apart(said(asset.user, event.goal));
    case 'user-message':
      return apart(said(joined(' ', [asset.user, event.about && code(event.about)]), event.text));
    case 'assistant-message':
      return event.text.trim() ? apart(said(asset.roles[event.role], event.text)) : '';
    case 'plan-approved':
      return item(`${fillIn(asset.plan, { version: event.planVersion })}:`, asset.approved);
    case 'plan-rejected':
      return item(`${fillIn(asset.plan, { version: event.planVersion })}:`, asset.rejected, inline(event.feedback));
    case 'approval-required':
      return item(fillIn(report.remaining.tool, { subject: code(event.request.subject || event.request.tool) }));
    case 'approval-answered':
      return item(`${asset.user}:`, event.approved ? asset.approved : asset.rejected, inline(event.message));
    case 'tool-start':
      return item(code(event.tool), inline(event.subject));
    case 'tool-result':
      return event.error ? item(code(event.tool), `${report.checkStates.failed}:`, inline(event.error.message)) : '';
    case 'command-started':
      return event.callId === null ? item(code(`$ ${event.command}`)) : '';
    case 'notice':
      return item(inline(event.message));
    case 'failed':
    case 'interrupted':
      return item(code(event.error.code), inline(event.error.message));
    default:
      return '';
  }
}

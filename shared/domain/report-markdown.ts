import { failedOnlyAsBefore } from './check-wording';
import type { CheckResult } from './checks';
import type { TaskReport } from './report';
import { describePlace } from './report-rules';
import { fillIn, type ReportWords } from './report-words';
import type { Finding } from './review';

/** The report's JSON has them all. */
const MAX_LISTED_FILES = 100;
const SHORT_ID_LENGTH = 8;

export type Part = string | false | null | undefined;

export const joined = (separator: string, parts: Part[]): string => parts.filter(Boolean).join(separator);
export const list = (items: Part[]): string =>
  joined(
    '\n',
    items.map((item) => item && `- ${item.replaceAll('\n', '\n  ')}`),
  );

/** Someone's words within a line of ours. They can start no heading, link, image or tag. */
export function inline(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^[#>]|[\\[<]/g, '\\$&');
}

/** Someone's paragraphs, set off so that their headings cannot pass for ours. Images would be fetched where it is pasted. */
export function quoted(text: string): string {
  return text
    .trim()
    .replace(/!(?=\[)/g, '!\u200b')
    .replace(/<(?=img)/gi, '&lt;')
    .replace(/^/gm, '> ');
}

export function fenceFor(text: string, minLength: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), minLength));
}

export function code(text: string): string {
  const fence = fenceFor(text, 1);
  const space = fence.length > 1 ? ' ' : '';
  return `${fence}${space}${text.replace(/[\r\n]/g, ' ')}${space}${fence}`;
}

function describeFiles({ files }: TaskReport, words: ReportWords): string {
  const rows = files
    .slice(0, MAX_LISTED_FILES)
    .map(({ path, from, operation, additions, deletions, acceptance }) =>
      joined(', ', [
        `${from ? `${code(from)} → ` : ''}${code(path)}: ${words.operations[operation]}`,
        additions + deletions > 0 && `+${additions} -${deletions}`,
        acceptance !== 'accepted' && words.acceptances[acceptance],
      ]),
    );
  return list([...rows, files.length > rows.length && fillIn(words.moreFiles, { count: files.length - rows.length })]);
}

export function describeRun(run: CheckResult, words: ReportWords): string {
  return joined('; ', [
    words.checkStates[run.passed ? 'passed' : 'failed'],
    run.tests && fillIn(words.testCounts, run.tests),
    run.coverage !== null && fillIn(words.coverage, { percent: run.coverage }),
    failedOnlyAsBefore(run) && words.failedAsBefore,
  ]);
}

function describeChecks({ checkCommands, checks, files, mode, gate }: TaskReport, words: ReportWords): string {
  if (checks.length === 0 && (files.length === 0 || mode === 'review')) return '';
  const rows = checkCommands.map((line) => {
    const run = checks.find(({ command, stale }) => command === line && !stale);
    return `${code(line)}: ${run ? describeRun(run, words) : words.checkStates.notRun}`;
  });
  return joined('\n\n', [
    list(rows) || words.unchecked,
    gate && words.gateStates[gate.passed ? 'passed' : gate.overridden ? 'overridden' : 'failed'],
  ]);
}

function describeNewTests({ newTests }: TaskReport, words: ReportWords): string {
  const tests = newTests?.tests ?? [];
  return list(
    tests.map(
      ({ path, name, withoutChange }) => `${code(path)} ${inline(name)}: ${words.withoutChange[withoutChange]}`,
    ),
  );
}

function describeFinding(finding: Finding, words: ReportWords): string {
  const { severity, category, message, trigger, suggestion, patch } = finding;
  const kind = joined(', ', [words.severities[severity], category && words.categories[category]]);
  const details = [
    trigger && fillIn(words.trigger, { text: inline(trigger) }),
    suggestion && fillIn(words.fix, { text: inline(suggestion) }),
  ];
  return joined('\n', [
    `**${kind}** ${code(describePlace(finding))} ${inline(message)}`,
    list(details),
    patch && `${fenceFor(patch, 3)}diff\n${patch}${fenceFor(patch, 3)}`,
  ]);
}

export function describeReview({ review }: Pick<TaskReport, 'review'>, words: ReportWords): Part {
  const findings = review?.findings.map((finding) => describeFinding(finding, words)) ?? [];
  return review && joined('\n\n', [quoted(review.summary), list(findings) || words.noFindings]);
}

function describeUsage({ usage }: TaskReport, words: ReportWords): string {
  const { rounds, toolCalls: calls, inputTokens: input, outputTokens: output, runningMs, costUsd } = usage;
  return joined(' ', [
    fillIn(words.usage, { rounds, calls, input, output, seconds: (runningMs / 1000).toFixed(1) }),
    costUsd > 0 && fillIn(words.cost, { cost: `$${costUsd.toFixed(4)}` }),
  ]);
}

export function reportAsMarkdown(report: TaskReport, words: ReportWords): string {
  const { id, mode, model, outcome, attachments, summary, steps, criteria, citations, remaining } = report;
  const { headings } = words;
  const names = attachments.map(({ name }) => code(name)).join(', ');
  const left = remaining.map(({ kind, subject }) => fillIn(words.remaining[kind], { subject: inline(subject) }));
  const sections: [heading: string, body: Part][] = [
    [headings.remaining, outcome !== 'running' && (list(left) || words.nothingRemains)],
    [headings.request, joined('\n\n', [quoted(report.goal), names && fillIn(words.attached, { names })])],
    [mode === 'analyze' ? headings.answer : headings.account, summary && quoted(summary)],
    [
      headings.citations,
      list(
        citations.map(
          ({ problem, ...place }) =>
            `${code(describePlace(place))}: ${problem ? words.citationProblems[problem] : words.verified}`,
        ),
      ),
    ],
    [
      headings.steps,
      joined(
        '\n',
        steps.map(({ step, title, state, missing }) =>
          joined('; ', [
            `${step}. ${inline(title)}: ${words.stepStates[state]}`,
            missing.length > 0 && fillIn(words.missing, { items: missing.map(code).join(', ') }),
          ]),
        ),
      ),
    ],
    [headings.files, describeFiles(report, words)],
    [headings.checks, describeChecks(report, words)],
    [headings.newTests, describeNewTests(report, words)],
    [headings.review, describeReview(report, words)],
    [
      headings.criteria,
      list(
        criteria.map(
          ({ text, met, note }) => `${inline(text)}: **${words.opinions[met]}**${note && ` (${inline(note)})`}`,
        ),
      ),
    ],
    [headings.usage, describeUsage(report, words)],
  ];
  return `${joined('\n\n', [
    `# ${inline(report.title)}`,
    `**${words.outcomes[outcome]}** · ${fillIn(words.about, { id: id.slice(0, SHORT_ID_LENGTH), mode: words.modes[mode], model: code(model.name) })}`,
    ...sections.map(([heading, body]) => body && `## ${heading}\n\n${body}`),
  ])}\n`;
}

import { formatCommand } from '@shared/domain/command-line';
import type { Project } from '@shared/domain/project';
import type { ConfigurationKind, Danger, ProjectScript, TrustReport } from '@shared/domain/trust-report';
import { bold, dim, indent, lines, oneLine, paragraphs, table, yellow } from '../terminal/text';
import { t } from '../terminal/words';

const dangerWords: Record<Danger, string> = {
  downloadAndRun: 'downloads code and runs it',
  privilege: "asks for an administrator's rights",
  credentials: 'names your keys or credentials',
  encoded: 'runs encoded text, which hides what it does',
  system: 'reaches into the system or your shell',
  runsOnOpen: 'runs by itself when an editor opens the folder',
  installHook: 'runs by itself when packages are installed',
  forcePush: "overwrites a remote's history",
  recursiveDelete: 'deletes whole folders',
};

const kindWords: Record<ConfigurationKind, string> = {
  mcp: 'MCP servers',
  tasks: 'tasks',
  hooks: 'hooks',
  git: 'programs that git would start',
  build: 'runs during a build or an install',
};

export function describeProject({ name, path, facts }: Project): string {
  const listed = (items: string[]): string => oneLine(items.join(', ')) || t`none found`;
  const rows = [
    [dim(t`languages`), listed(facts.languages.map((language) => language.name))],
    [dim(t`build tools`), listed(facts.buildTools)],
    [dim(t`checks`), listed(facts.checks.map(formatCommand))],
    ...facts.problems.map((problem) => [yellow(t`unreadable`), oneLine(`${problem.path}: ${problem.message}`)]),
  ];
  return lines(`${bold(oneLine(name))} ${dim(oneLine(path))}`, indent(table(rows)));
}

function section(title: string, rows: string[]): string {
  return rows.length > 0 ? lines(title, indent(lines(...rows))) : `${title} ${dim(t`none found`)}`;
}

const placeOf = ({ path, name }: ProjectScript): string => oneLine(`${path}: ${name}`);

export function describeReport(report: TrustReport): string {
  const { dangerous, scripts, configuration, sensitiveFiles, problems, truncated } = report;
  return paragraphs(
    section(
      bold(t`Looks dangerous:`),
      dangerous.map((script) => {
        const why = script.dangers.map((danger) => t(dangerWords[danger])).join('; ');
        return lines(`${placeOf(script)}  ${yellow(why)}`, indent(script.command));
      }),
    ),
    section(
      bold(t`Scripts:`),
      scripts.map((script) => `${dim(placeOf(script))}  ${script.command}`),
    ),
    section(
      bold(t`MCP, tasks and hooks:`),
      configuration.map(({ path, kind, entries }) =>
        lines(
          `${oneLine(path)} ${dim(`(${t(kindWords[kind])})`)}`,
          ...entries.map(({ name, command }) => indent(`${dim(oneLine(name))}  ${command}`)),
        ),
      ),
    ),
    section(bold(t`Environment and secret files:`), sensitiveFiles.map(oneLine)),
    problems.length > 0 &&
      section(
        yellow(t`Not read:`),
        problems.map(({ path, message }) => oneLine(`${path}: ${message}`)),
      ),
    dim(
      lines(
        truncated && t`The project has more than is listed here.`,
        t`None of this was run. A script can hide what it does.`,
      ),
    ),
  );
}

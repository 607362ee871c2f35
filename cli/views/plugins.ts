import { showInvisible } from '@shared/domain/approvals';
import { describeSize } from '@shared/domain/attachment-rules';
import type {
  ComparedPart,
  Plugin,
  PluginContents,
  PluginFile,
  PluginPart,
  PluginPreview,
} from '@shared/domain/plugin';
import { pluginPartKinds, SHORT_COMMIT_LENGTH } from '@shared/domain/plugin-terms';
import { describeSource } from '@shared/domain/plugin-text';
import { bold, count, dim, green, indent, lines, paragraphs, red, table, yellow } from '../terminal/text';

type Facts = Omit<Plugin, 'enabled' | 'installedAt' | 'counts'>;

const nouns = { skill: 'skill', hook: 'hook', server: 'MCP server' };
const headings = {
  skill: `${bold('Skills')} ${dim('are instructions for the model; their scripts are ordinary commands')}`,
  hook: `${bold('Hooks')} ${dim("run by themselves during a task, in the task's sandbox")}`,
  server: `${bold('MCP servers')} ${dim('start with each task; a local one can do all that you can')}`,
};
const changes = { added: green('added'), changed: yellow('changed'), removed: red('removed') };

const scopeOf = ({ projectId }: Facts): string => (projectId === null ? 'all projects' : 'this project');

export function describeVersion({ version, commit }: Facts): string {
  return showInvisible([version, commit && `(${commit.slice(0, SHORT_COMMIT_LENGTH)})`].filter(Boolean).join(' '));
}

export function describeCounts({ counts }: Plugin): string {
  return pluginPartKinds.flatMap((kind) => (counts[kind] > 0 ? count(counts[kind], nouns[kind]) : [])).join(', ');
}

export function describePlugins(plugins: Plugin[]): string {
  return table(
    plugins.map((plugin) => [
      bold(plugin.name),
      describeVersion(plugin),
      plugin.enabled ? green('on') : dim('off'),
      scopeOf(plugin),
      describeCounts(plugin),
    ]),
  );
}

function describePart({ name, change, before = [], ...part }: PluginPart & Partial<ComparedPart>): string {
  const details = lines(
    ...before.map((line) => dim(`was: ${showInvisible(line)}`)),
    ...part.lines.map((line) => showInvisible(line)),
    part.problem && red(`Cannot be used. ${showInvisible(part.problem)}`),
    ...part.warnings.map((warning) => yellow(showInvisible(warning))),
  );
  return lines(
    `${bold(showInvisible(name) || 'Another event')}${change ? `  ${changes[change]}` : ''}`,
    indent(details),
  );
}

export function describePlugin(plugin: Facts & PluginContents, replaces?: Plugin | null): string {
  const { name, description, commit, parts, unsupported, files, bytes } = plugin;
  const facts = [
    ['Source', describeSource(plugin)],
    commit ? ['Commit', commit] : ['Copy', 'of the folder; later changes to it need an update'],
    ['For', scopeOf(plugin)],
    ['Size', `${count(files, 'file')}, ${describeSize(bytes)}`],
    ...(replaces ? [['Replaces', `${describeVersion(replaces)} from ${describeSource(replaces)}`.trim()]] : []),
  ];
  return paragraphs(
    lines(`${bold(name)} ${showInvisible(plugin.version ?? '')}`.trim(), showInvisible(description)),
    table(facts),
    ...pluginPartKinds.map((kind) => {
      const own = parts.filter((part) => part.kind === kind).map(describePart);
      return own.length > 0 && lines(headings[kind], indent(lines(...own)));
    }),
    unsupported.length > 0 && `${yellow('Not supported, and left unused:')} ${showInvisible(unsupported.join(', '))}`,
  );
}

export function describePreview(preview: PluginPreview, files: PluginFile[]): string {
  const rows = files.map(({ path, kind, bytes, change }) => [
    showInvisible(path),
    dim(describeSize(bytes)),
    kind === 'file' ? '' : kind,
    change ? changes[change] : '',
  ]);
  return paragraphs(
    describePlugin(preview, preview.replaces),
    files.length > 0 && lines(bold('Files'), indent(table(rows))),
  );
}

import { formatBytes } from '@shared/domain/disk-use';
import type { IndexStatus, Omission } from '@shared/domain/project-index';
import { count, dim, lines, oneLine, paragraphs, table, yellow } from '../terminal/text';

export const omissionNames: Record<Omission, string> = {
  binary: 'binary',
  large: 'large (over 2 MB)',
  sensitive: 'sensitive',
  link: 'link',
  unreadable: 'unreadable',
};

const stateNames: Record<IndexStatus['state'], string> = {
  listing: 'Listing files',
  text: 'Indexing text',
  symbols: 'Reading symbols',
  ready: 'Ready',
  paused: 'Paused. "forgepilot index" goes on',
};

export function describeState({ state, progress }: IndexStatus): string {
  return stateNames[state] + (progress ? `: ${progress.done} of ${count(progress.total, 'file')}` : '');
}

const describeProblems = ({ problems }: IndexStatus): string =>
  lines(...problems.map(({ message }) => yellow(message)));

export function summariseIndex(status: IndexStatus): string {
  const { files, symbols, diskBytes, omitted } = status;
  const leftOut = omitted.reduce((sum, group) => sum + group.files, 0);
  return lines(
    `Indexed ${count(files, 'file')} and ${count(symbols, 'symbol')}, in ${formatBytes(diskBytes, 'en')} on disk.`,
    leftOut > 0 && dim(`${count(leftOut, 'file')} left out: see "forgepilot index status".`),
    describeProblems(status),
  );
}

export function describeIndex(status: IndexStatus): string {
  const listed = (items: string[]): string => oneLine(items.join(', ')) || 'none';
  const facts = {
    State: describeState(status),
    Files: `${status.files} (${formatBytes(status.bytes, 'en')})`,
    Symbols: String(status.symbols),
    'On disk': formatBytes(status.diskBytes, 'en'),
    Languages: listed(status.languages.map(({ name, files }) => `${name} ${files}`)),
    'Left out': listed(status.omitted.map(({ reason, files }) => `${files} ${omissionNames[reason]}`)),
    'Ignore files': listed(status.ignoreFiles),
    'Skipped unless tracked': listed(status.skippedFolders),
  };
  return paragraphs(
    table(Object.entries(facts).map(([name, value]) => [dim(name), value])),
    status.omitted.length > 0 && dim('"forgepilot index omitted REASON" lists what was left out.'),
    describeProblems(status),
  );
}

import type { AuditRecord, ChainReport, Listed, Receipt } from '@shared/domain/audit';
import { formatBytes } from '@shared/domain/disk-use';
import { bold, count, dim, green, indent, lines, localTime, oneLine, paragraphs, red, yellow } from '../terminal/text';
import { shortId } from './next-steps';

const decisionStyles: Record<string, ((text: string) => string) | undefined> = {
  approved: green,
  ask: yellow,
  rejected: yellow,
  deny: red,
  failed: red,
};

export function describeRecord({ seq, ts, user, runId, action, resource, decision, reason }: AuditRecord): string {
  const style = decisionStyles[decision] ?? String;
  const who = oneLine(runId ? `${user}, task ${shortId({ id: runId })}` : user);
  return lines(
    `${dim(`#${seq}  ${localTime(ts)}`)}  ${style(oneLine(decision).padEnd(8))}  ${oneLine(`${bold(action)} ${resource}`.trim())}  ${dim(`(${who})`)}`,
    reason && indent(dim(oneLine(reason)), 4),
  );
}

const problems: Record<NonNullable<ChainReport['problem']>, string> = {
  changed: 'it has been changed, or cannot be read',
  misplaced: 'it is missing, or is out of order',
  unlinked: 'it does not follow from the one before it',
  truncated: 'it had been written, and the log ends before it',
  headDiffers: 'the log does not end with the record that was last written',
  headMissing: 'the note of the newest record is gone, so records may be missing from there on',
};

export function describeChain({ problem, brokenAt, records, hash }: ChainReport): string {
  if (problem) return `The audit chain is broken at record ${brokenAt}: ${problems[problem]}.`;
  if (records === 0) return 'Nothing is on record yet.';
  return lines(`The audit chain is intact: ${count(records, 'record')}.`, dim(`Newest hash: ${hash}`));
}

function listed({ items, more }: Listed): string {
  return lines(...items.map(oneLine), more > 0 && dim(`and ${more} more`));
}

function section(title: string, body: string): string {
  return lines(bold(title), indent(body || dim('Nothing')));
}

function describeServer({ origin, local, requests, bytes, files, commandOutput }: Receipt['sent'][number]): string {
  const where = local ? 'this machine' : yellow('left this machine');
  return lines(
    `${oneLine(origin)} (${where}): ${count(requests, 'request')}, ${formatBytes(bytes, 'en')}`,
    files.items.length > 0 && lines(dim('with content from:'), indent(listed(files))),
    commandOutput && dim('with the output of commands, which may quote any file that they could read'),
  );
}

export function describeReceipt({ read, searched, wrote, applied, ran, sent, refused }: Receipt): string {
  const commands = ran.items.map(
    ({ command, exitCode, errorCode }) =>
      `${command}  ${dim(errorCode ?? (exitCode === null ? 'not finished' : `exit code ${exitCode}`))}`,
  );
  const ifAny = (title: string, list: Listed): string | false => list.items.length > 0 && section(title, listed(list));
  return paragraphs(
    section('Read', listed(read)),
    ifAny('Searched for', searched),
    section('Wrote', listed(wrote)),
    ifAny('Applied to your files', applied),
    section('Ran', listed({ ...ran, items: commands })),
    section('Sent', lines(...sent.map(describeServer))),
    ifAny('Refused', refused),
  );
}

import fs from 'node:fs';
import path from 'node:path';
import { LogFiles } from '../../main/audit/files';
import { AuditLog } from '../../main/audit/log';
import { origin, seal, toLine } from '../../main/audit/record';
import { Redactor } from '../../main/gate/redact';

export const ada = { tenant: 'default', user: 'ada', role: 'admin' } as const;

export const entry = (resource: string, runId: string | null = null) => ({
  runId,
  action: 'tool.read_file',
  resource,
  decision: 'allow',
  reason: 'It only reads.',
});

/** The log as a broker that has just started has it. */
export function openAudit(home: string, redactor = new Redactor()) {
  return new AuditLog(home, { redact: (text) => redactor.redact(text), onOutOfRoom() {} });
}

export function auditFiles(home: string) {
  const folder = path.join(home, 'audit', 'default');
  return fs.readdirSync(folder).map((name) => path.join(folder, name));
}

/** Writes a sound log at once, with `perMonth` records in each of the months. */
export async function fillAudit(home: string, months: string[], perMonth: number) {
  const files = new LogFiles(home, ada.tenant);
  let head = origin;
  for (const month of months) {
    const lines = Array.from({ length: perMonth }, () => {
      const record = seal(head, { ...ada, ...entry(`src/模块-${head.seq + 1}.ts`), ts: `${month}-01T00:00:00.000Z` });
      head = record;
      return `${toLine(record)}\n`;
    });
    await files.append(month, lines.join(''), { isNew: true });
  }
  await files.writeHead(head, { isNew: true });
}

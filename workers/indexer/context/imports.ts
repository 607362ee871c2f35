import type { FileEntry } from '../catalog/entry';
import { type Findings, scaled } from './evidence';
import type { Modules } from './modules';

const MAX_IMPORTS = 100;

/**
 * The files that the leading ones import: a test or a caller often has the request's words, and the cause lies one step
 * on. Each importer has one vote, which is smaller the later it comes and the more it imports.
 */
export function findImported(modules: Modules, leading: [FileEntry, string[]][]): Findings {
  const findings: Findings = new Map();
  leading.forEach(([importer, imports], place) => {
    const targets = imports.slice(0, MAX_IMPORTS).map((written) => modules.importedBy(importer, written));
    const count = targets.filter((files) => files.length > 0).length;
    for (const [file, sharing] of new Map(
      targets.flatMap((files) => files.map((one) => [one, files.length] as const)),
    )) {
      if (file === importer) continue;
      const finding = findings.get(file) ?? { strength: 0, reason: `is imported by ${importer.path}` };
      finding.strength += 1 / ((place + 1) * Math.sqrt(count) * sharing);
      findings.set(file, finding);
    }
  });
  return scaled(findings, 1);
}

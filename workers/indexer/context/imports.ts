import { type Findings, scaled } from './evidence';
import type { Modules } from './modules';

const IMPORTING_FILES = 10;
const MAX_IMPORTS = 100;

/**
 * The files that the leading ones import: a caller often has the request's words, and the cause lies one step on. An
 * importer's vote is smaller the later it comes and the more it imports.
 */
export function findImported(modules: Modules, leading: Map<string, { imports: string[] }>): Findings {
  const findings: Findings = new Map();
  for (const [place, [importer, { imports }]] of [...leading].slice(0, IMPORTING_FILES).entries()) {
    const targets = imports
      .slice(0, MAX_IMPORTS)
      .map((written) => modules.importedBy(importer, written))
      .filter(({ length }) => length > 0 && length <= MAX_IMPORTS);
    const shares = new Map(targets.flatMap((files) => files.map((file) => [file, 1 / files.length])));
    shares.delete(importer);
    for (const [file, share] of shares) {
      const finding = findings.get(file) ?? { strength: 0, reason: `is imported by ${importer}` };
      finding.strength += share / (place + 1) / Math.sqrt(targets.length);
      findings.set(file, finding);
    }
  }
  return scaled(findings, 1);
}

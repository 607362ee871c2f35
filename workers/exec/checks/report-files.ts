import fs from 'node:fs/promises';
import { posix } from 'node:path';
import { resolveWorkspacePath } from '@shared/node/workspace-path';

/** All reports of one run together. */
const MAX_REPORT_BYTES = 50 * 1024 * 1024;
const MAX_MODULES = 200;

const manifest = /(?:^|\/)(?:package\.json|pom\.xml|build\.gradle(?:\.kts)?|pyproject\.toml|go\.mod|Cargo\.toml)$/;
const testReport = /^(?:TEST-.*|junit.*|test-results)\.xml$/;
const testReportFolders = [
  '.',
  'reports',
  'test-results',
  'target/surefire-reports',
  'target/failsafe-reports',
  'build/test-results/test',
  '.vitest/junit',
];
const VITEST_REPORT = '.vitest/json/output.json';
/** A tool may write several of one run, so each module's first counts. */
const coverageReports = [
  'coverage/lcov.info',
  'lcov.info',
  'coverage/coverage-summary.json',
  'coverage/cobertura-coverage.xml',
  'coverage.xml',
  'cobertura.xml',
  'coverage.out',
  'cover.out',
  'target/site/jacoco/jacoco.xml',
  'build/reports/jacoco/test/jacocoTestReport.xml',
];

export interface ReportFiles {
  tests: { folder: string; text: string }[];
  coverage: string[];
}

/** The reports in the usual places that were written since `since`. One that the model wrote earlier is no evidence. */
export async function readReportFiles(root: string, paths: string[], since: Date): Promise<ReportFiles> {
  const found: ReportFiles = { tests: [], coverage: [] };
  let room = MAX_REPORT_BYTES;
  // A command could have put a link or a pipe there.
  const inside = async (file: string): Promise<string> => (await resolveWorkspacePath(root, file)).absolute;
  async function readFresh(file: string): Promise<string | null> {
    const stats = await fs.lstat(posix.join(root, file)).catch(() => null);
    // A program can date a file ahead, but cannot set its change time.
    if (!stats?.isFile() || stats.mtime < since || stats.ctime < since || stats.size > room) return null;
    room -= stats.size;
    return inside(file)
      .then((absolute) => fs.readFile(absolute, 'utf8'))
      .catch(() => null);
  }
  async function readModule(folder: string): Promise<void> {
    const listed = await Promise.all(
      testReportFolders.map(async (place) => {
        const names = await fs.readdir(posix.join(root, folder, place)).catch(() => []);
        return names
          .filter((name) => testReport.test(name) || place === '.vitest/junit')
          .map((name) => `${place}/${name}`);
      }),
    );
    for (const file of [...listed.flat(), VITEST_REPORT]) {
      const text = await readFresh(posix.join(folder, file));
      if (text) found.tests.push({ folder, text });
    }
    for (const file of coverageReports) {
      const text = await readFresh(posix.join(folder, file));
      if (text) return void found.coverage.push(text);
    }
  }
  const modules = new Set(['.', ...paths.filter((path) => manifest.test(path)).map((path) => posix.dirname(path))]);
  for (const folder of [...modules].slice(0, MAX_MODULES)) await readModule(folder);
  return found;
}

// `npm test`: sets up what is missing, then runs every check and both test runners, even after one has failed.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { ensureBrowser, NoBrowser } from './bootstrap/browser.js';
import { prepare } from './bootstrap/build.js';
import { main, packageScript, readJson, root, succeeds } from './bootstrap/run.js';

/** @typedef {{ name: string, passed: number, failed: number, skipped: number, reasons: string[] }} Tally */

/**
 * The slowest comes first, so that no core is left waiting for it.
 * @type {[packageName: string, command: string, ...args: string[]][]}
 */
const staticChecks = [
  ['eslint', 'eslint', '--max-warnings', '0', '.'],
  ['vue-tsc', 'vue-tsc', '-p', 'renderer'],
  ['prettier', 'prettier', '--check', '.'],
  ['typescript', 'tsc', '-p', '.'],
  ['dependency-cruiser', 'depcruise', 'main', 'workers', 'cli', 'renderer', 'shared', 'migrations', 'editors'],
];

/**
 * @param {string} node
 * @param {[packageName: string, command: string, ...args: string[]]} tool
 * @param {NodeJS.ProcessEnv} [env]
 */
function runTool(node, [packageName, command, ...args], env) {
  console.log(`\n== ${command}`);
  const options = { env: { ...process.env, ...env } };
  return succeeds(node, [packageScript(packageName, command), ...args], { ...options, stdio: ['ignore', 1, 2] });
}

/**
 * A step that fails without a failed test, such as a linter or a runner that cannot start, counts as one failure.
 * @param {string} name
 * @param {boolean} hasSucceeded
 * @param {{ passed?: number, failed?: number, skipped?: number, reasons?: string[] }} [counts]
 * @returns {Tally}
 */
function tally(name, hasSucceeded, { passed = 0, failed = 0, skipped = 0, reasons = [] } = {}) {
  return { name, passed, failed: hasSucceeded ? failed : Math.max(failed, 1), skipped, reasons };
}

/**
 * They run side by side, so each one's output is held until it ends.
 * @param {string} node
 * @param {[packageName: string, command: string, ...args: string[]]} check
 * @returns {Promise<Tally>}
 */
function runStaticCheck(node, [packageName, command, ...args]) {
  return new Promise((resolve) => {
    const options = { cwd: root, maxBuffer: Infinity };
    execFile(node, [packageScript(packageName, command), ...args], options, (error, stdout, stderr) => {
      console.log(`\n== ${command}\n${stdout}${stderr}`.trimEnd());
      resolve(tally(command, error === null));
    });
  });
}

/**
 * One to a core.
 * @param {string} node
 */
async function runStaticChecks(node) {
  const waiting = staticChecks.values();
  /** @type {Tally[]} */
  const tallies = [];
  const takeTurns = async () => {
    for (const check of waiting) tallies.push(await runStaticCheck(node, check));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, takeTurns));
  return tallies;
}

/**
 * The notes of `tests/support/needs.ts` and of Playwright's `test.skip`, however deep the report nests them.
 * @param {any} report
 * @returns {string[]}
 */
function skipReasonsIn(report) {
  if (typeof report !== 'object' || report === null) return [];
  const reason = report.type === 'skip' ? report.description : report.skippedBecause;
  return reason ? [reason] : Object.values(report).flatMap(skipReasonsIn);
}

/**
 * @param {string} node
 * @param {string} reportFile
 */
function runVitest(node, reportFile) {
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${reportFile}`];
  const hasSucceeded = runTool(node, ['vitest', 'vitest', 'run', ...reporters]);
  const report = readJson(reportFile);
  const { numPassedTests: passed, numFailedTests: failed, numPendingTests: skipped } = report ?? {};
  return tally('vitest', hasSucceeded, { passed, failed, skipped, reasons: skipReasonsIn(report) });
}

/**
 * @param {string} node
 * @param {string} reportFile
 * @param {string} browser
 */
function runPlaywright(node, reportFile, browser) {
  const env = { FORGEPILOT_BROWSER: browser, PLAYWRIGHT_JSON_OUTPUT_FILE: reportFile };
  const hasSucceeded = runTool(node, ['@playwright/test', 'playwright', 'test', '--reporter=list,json'], env);
  const report = readJson(reportFile);
  const { expected = 0, flaky = 0, unexpected: failed, skipped } = report?.stats ?? {};
  return tally('playwright', hasSucceeded, {
    passed: expected + flaky,
    failed,
    skipped,
    reasons: skipReasonsIn(report),
  });
}

/**
 * Finds the browser at once, and returns the step that uses it. Neither root nor CI may go without one.
 * @param {string} node
 * @returns {(reportFile: string) => Tally}
 */
function prepareBrowserTests(node) {
  try {
    const browser = ensureBrowser(node);
    return (reportFile) => runPlaywright(node, reportFile, browser);
  } catch (error) {
    if (!(error instanceof NoBrowser) || process.getuid?.() === 0 || process.env.CI) throw error;
    return () => tally('playwright', true, { skipped: 1, reasons: [`Every browser test. ${error.message}`] });
  }
}

/** @param {Tally[]} tallies */
function conclude(tallies) {
  /** @param {'passed' | 'failed' | 'skipped'} outcome */
  const total = (outcome) => tallies.reduce((sum, step) => sum + step[outcome], 0);
  for (const reason of new Set(tallies.flatMap(({ reasons }) => reasons))) console.log(`Skipped: ${reason}`);
  const failedSteps = tallies.filter(({ failed }) => failed > 0).map(({ name }) => name);
  console.log(failedSteps.length > 0 ? `\nFailures in: ${failedSteps.join(', ')}` : '');
  const skipped = total('skipped') > 0 ? `, ${total('skipped')} skipped` : '';
  console.log(`${total('passed')} passed, ${total('failed')} failed${skipped}`);
  if (failedSteps.length > 0) process.exitCode = 1;
}

await main(async () => {
  const node = prepare();
  const runBrowserTests = prepareBrowserTests(node);
  const reports = mkdtempSync(path.join(tmpdir(), 'forgepilot-reports-'));
  try {
    conclude([
      ...(await runStaticChecks(node)),
      runVitest(node, path.join(reports, 'vitest.json')),
      runBrowserTests(path.join(reports, 'playwright.json')),
    ]);
  } finally {
    rmSync(reports, { recursive: true, force: true });
  }
});

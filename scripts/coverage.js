// `npm run coverage`: runs both test runners against a build with counters, and reports the lines that no test reached.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ensureBrowser } from './bootstrap/browser.js';
import { prepare } from './bootstrap/build.js';
import { main, packageScript, SetupError, succeeds } from './bootstrap/run.js';

const TARGET_PERCENT = 80;

/** @param {import('./coverage/report.js').FileCoverage[]} files */
function percentOf(files) {
  const lines = files.reduce((sum, file) => sum + file.lines, 0);
  return 100 - (100 * files.reduce((sum, file) => sum + file.missed.length, 0)) / lines;
}

/** @param {string} folder */
async function report(folder) {
  // These need the dependencies, which are installed only by now.
  const { measuredFolders } = await import('./coverage/counters.js');
  const files = (await import('./coverage/report.js')).lineCoverage(folder);
  for (const { file, missed } of files) if (missed.length > 0) console.log(`${file}: ${missed.join(' ')}`);
  const percents = measuredFolders.map((top) => {
    const percent = percentOf(files.filter(({ file }) => file.startsWith(top + path.sep)));
    console.log(`${top}: ${percent.toFixed(1)}% of lines`);
    return percent;
  });
  return percents.every((percent) => percent >= TARGET_PERCENT);
}

await main(async () => {
  const node = prepare();
  const folder = mkdtempSync(path.join(tmpdir(), 'forgepilot-coverage-'));
  const env = { ...process.env, COVERAGE_FOLDER: folder, FORGEPILOT_BROWSER: ensureBrowser(node) };
  try {
    // The next command sees that this is not its own build, and builds again.
    if (!succeeds(node, ['scripts/bundle.js'], { env })) throw new SetupError('The build failed. The cause is above.');
    const outcomes = [
      succeeds(node, [packageScript('vitest', 'vitest'), 'run'], { env }),
      succeeds(node, [packageScript('@playwright/test', 'playwright'), 'test'], { env }),
      await report(folder),
    ];
    if (outcomes.includes(false)) process.exitCode = 1;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
});

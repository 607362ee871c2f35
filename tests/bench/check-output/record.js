// Records what the real tools print, for tests/unit/check-output.test.ts. Each tool must be on the PATH.
// Usage: node tests/bench/check-output/record.js [RECORDING…]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { projects } from './projects.js';

const recordings = path.join(import.meta.dirname, '../../recordings');
const wanted = process.argv.slice(2);
// As a check sees it. Some tools print otherwise when they find the variables of a coding agent.
const { PATH, HOME, JAVA_HOME } = process.env;
const env = { PATH, HOME, JAVA_HOME, LANG: 'C.UTF-8', CI: 'true', NO_COLOR: '1' };

function save(name, text, root) {
  const neutral = text
    .replaceAll(root, '/project')
    .replace(/(?<![\w.])\/[\w./-]*\/node_modules\//g, '/project/node_modules/')
    .replace(/(?<![\w.])\/[\w./-]*\/lib\/python/g, '/python/lib/python')
    .replace(/<properties>[^]*?<\/properties>/g, '<properties/>')
    .replace(/https?:\/\/[^/\s"]+/g, 'https://example.com')
    .replaceAll(os.hostname(), 'localhost')
    .replaceAll(os.homedir(), '/home/user');
  fs.writeFileSync(path.join(recordings, `${name}.txt`), neutral);
  console.log(name);
}

fs.mkdirSync(recordings, { recursive: true });
for (const { files, runs, reports = {} } of projects) {
  if (wanted.length > 0 && !wanted.some((name) => name in runs)) continue;
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'check-output-')));
  const root = path.join(scratch, 'project');
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), text);
  }
  for (const [name, line] of Object.entries(runs)) {
    const [program, ...args] = line.split(' ');
    const log = path.join(scratch, 'log');
    const output = fs.openSync(log, 'w');
    const { error } = spawnSync(program, args, { cwd: root, env, stdio: ['ignore', output, output] });
    fs.closeSync(output);
    if (error) console.error(`${name} was not recorded: ${error.message}`);
    else save(name, fs.readFileSync(log, 'utf8'), root);
  }
  for (const [name, file] of Object.entries(reports)) {
    if (fs.existsSync(path.join(root, file))) save(name, fs.readFileSync(path.join(root, file), 'utf8'), root);
  }
  fs.rmSync(scratch, { recursive: true });
}

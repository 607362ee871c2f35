// The task that every round runs, and the user who works in the same files meanwhile.
import fs from 'node:fs';
import path from 'node:path';
import { calls, type ModelRequest, plans, says, type Script } from '../../support/model-server';
import type { TestProject } from '../../support/project';

/** Enough that a kill can land between two of an apply's writes. */
const EDITED = Array.from({ length: 16 }, (_, index) => `src/part${index}.txt`);
const FILLER = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';
const CALLS_PER_REPLY = 6;
/** More replies than any round can ask for. */
const REPLIES = 100;

export const files = {
  'package.json': JSON.stringify({ name: 'faults', scripts: { test: 'node check.js' } }),
  'check.js': `setTimeout(() => require('assert').match(require('fs').readFileSync('${EDITED[0]}', 'utf8'), /^new/), 200);\n`,
  'mark.js':
    "require('fs').appendFileSync(process.env.XDG_CACHE_HOME + '/marks', process.argv[2] + '\\n'); setTimeout(() => {}, 100);\n",
  'src/obsolete.txt': 'No longer needed.\n',
  'src/before.txt': 'Only the name changes.\n',
  'staged.txt': 'Committed.\n',
  ...Object.fromEntries(EDITED.map((file) => [file, `old ${file}\n${FILLER}`])),
};

const mark = (name: string) => ({ name: 'run_command', args: { program: 'node', args: ['mark.js', name] } });
const edit = (file: string) => ({ name: 'edit_file', args: { path: file, oldText: 'old src', newText: 'new src' } });
const work = [
  mark('first'),
  ...EDITED.slice(0, 8).map(edit),
  { name: 'search_text', args: { query: 'seven' } },
  mark('second'),
  { name: 'create_file', args: { path: 'src/made/fresh.txt', content: 'Fresh.\n' } },
  { name: 'delete_file', args: { path: 'src/obsolete.txt' } },
  { name: 'rename_file', args: { from: 'src/before.txt', to: 'src/after.txt' } },
  ...EDITED.slice(8).map(edit),
  mark('third'),
];

/** Goes by the conversation alone, as a model does. It repeats an interrupted edit, and never a command. */
function code({ body: { messages } }: ModelRequest) {
  const results = new Map(messages.map((message) => [message.tool_call_id, message.content]));
  const made = messages.flatMap((message) => message.tool_calls ?? []);
  const isDone = ({ name, args }) =>
    made.some(
      ({ id, function: call }) =>
        call.name === name &&
        call.arguments === JSON.stringify(args) &&
        (name === 'run_command' || !/interrupted|PROCESS_/.test(results.get(id)!)),
    );
  const next = work.filter((call) => !isDone(call)).slice(0, CALLS_PER_REPLY);
  return next.length > 0 ? { calls: next } : says('Done.');
}

export const script: Script = {
  planner: Array(REPLIES).fill(plans(['src/**'], ['node mark.js first', 'node mark.js second', 'node mark.js third'])),
  coder: Array(REPLIES).fill(code),
  reviewer: Array(REPLIES).fill(calls('submit_review', { summary: 'Sound.', findings: [] })),
};

export type Contents = Record<string, string>;

/** Every file of the user's, by its bytes. */
export function readContents({ root }: TestProject): Contents {
  const names = fs.readdirSync(root).filter((name) => name !== '.git');
  const read = (name: string): [string, string][] => {
    const file = path.join(root, name);
    if (!fs.statSync(file).isDirectory()) return [[name, fs.readFileSync(file, 'latin1')]];
    return fs.readdirSync(file).flatMap((inner) => read(`${name}/${inner}`));
  };
  return Object.fromEntries(names.flatMap(read));
}

export function readGitState({ git }: TestProject) {
  return [git('ls-files', '--stage'), git('rev-parse', 'HEAD'), git('stash', 'list')];
}

export function leaveUncommittedWork(project: TestProject) {
  project.write('staged.txt', 'Stashed.\n');
  project.git('stash', '--quiet');
  project.write('staged.txt', 'Staged.\n');
  project.git('add', 'staged.txt');
  project.write('staged.txt', 'Staged, and then changed.\r\n');
  project.write('untracked.bin', Uint8Array.from([0, 255, 13, 10]));
}

export function editByHand(project: TestProject, line: string) {
  for (const file of EDITED) fs.appendFileSync(project.path(file), `${line}\n`);
}

export function withChange({ 'src/obsolete.txt': _gone, 'src/before.txt': moved, ...rest }: Contents): Contents {
  const edited = EDITED.map((file) => [file, rest[file].replace('old src', 'new src')]);
  return { ...rest, ...Object.fromEntries(edited), 'src/after.txt': moved, 'src/made/fresh.txt': 'Fresh.\n' };
}

export function withoutChange({ 'src/made/fresh.txt': _made, 'src/after.txt': moved, ...rest }: Contents): Contents {
  const edited = EDITED.map((file) => [file, rest[file].replace('new src', 'old src')]);
  const restored = { 'src/before.txt': moved, 'src/obsolete.txt': files['src/obsolete.txt'] };
  return { ...rest, ...Object.fromEntries(edited), ...restored };
}

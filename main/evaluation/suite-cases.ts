import { formatCommand } from '@shared/domain/command-line';
import { SOLUTION_MARK, type SolutionEdit } from '@shared/domain/evaluation-terms';
import { ForgeError } from '@shared/errors';
import { outputArtifact } from '@shared/workers/exec';
import { confinementOf } from '../tasks/confinement';
import { artifactFolder } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { placesOfSuite } from './closed-paths';
import type { Case, EvaluationRun, Skipped, Verdict } from './context';
import { suite, type SuiteTask } from './suite';
import { countHidden, hiddenCommand, toolchains } from './suite/toolchains';
import { judgingScope } from './workspace';

/** The tests take a second, but Go may first have to compile its standard library on a busy machine. */
const JUDGING_LIMIT_MS = 5 * 60_000;
const RUN_ID = 'hidden-tests';

export function chooseTasks(only: string[] = []): SuiteTask[] {
  const names = only.map((name) => name.trim().toLowerCase());
  const unknown = names.find((name) => !suite.some(({ id, language }) => name === id || name === language));
  if (unknown !== undefined) {
    throw new ForgeError('INVALID_INPUT', `The suite has no task or language "${unknown}".`, {
      detail: '"forgepilot eval tasks" lists them.',
    });
  }
  return suite.filter(({ id, language }) => names.length === 0 || names.includes(id) || names.includes(language));
}

/** In a fresh worktree, which gets the changed source files and nothing else that the model has written. */
async function judge(run: EvaluationRun, task: SuiteTask, { row, project, patch }: TaskRecord): Promise<Verdict> {
  const { exec, signal, caller } = run;
  const toolchain = toolchains[task.language];
  const isSource = (file: string): boolean => toolchain.sources.pattern.test(file);
  const files = patch?.changes
    .filter(({ path, from }) => isSource(path) && isSource(from ?? path))
    .map(({ path }) => path);
  if (!patch || !files?.length) return { state: 'unsolved', note: 'It changed no source file.', testOutput: null };

  const bare = judgingScope(run, project.id, project.path);
  const { worktree } = await exec.call('createWorktree', { scope: bare, base: 'head' });
  const scope = {
    ...bare,
    worktree,
    folders: { ...bare.folders, artifacts: artifactFolder(run.dataFolder, { tenant: run.tenant, id: row.id }) },
  };
  await exec.call('mergeIntoWorktree', { scope, baseTree: patch.baseTree, tree: patch.tree, files });
  const { file } = toolchain.hidden;
  await exec.call('writeHiddenTests', { root: worktree.root, file, content: task.hiddenTests });

  const command = hiddenCommand(toolchain);
  const entry = { runId: row.id, action: 'check.hidden', resource: formatCommand(command), reason: task.id };
  await run.audit.record(caller.identity, { ...entry, decision: 'allow' });
  const occasion = { ...run, ref: { tenant: run.tenant, id: row.id }, commandEnv: caller.commandEnv };
  const confinement = await confinementOf(occasion, project.access, command, { lifts: [], frozenFiles: [] });
  signal.throwIfAborted();
  const { exitCode, error, excerpt } = await exec.call('runCommand', {
    ...command,
    scope,
    cwd: '.',
    runId: RUN_ID,
    timeoutMs: JUDGING_LIMIT_MS,
    isCheck: true,
    // The code under test can rewrite neither the tests nor itself.
    sandbox: confinement && { ...confinement, readOnly: true },
    variables: {},
  });
  if (error && error.code !== 'COMMAND_TIMEOUT') throw ForgeError.from(error);
  const { passed, of } = countHidden(toolchain, task.hiddenTests, excerpt);
  const testOutput = outputArtifact(RUN_ID);
  if (exitCode === 0 && passed >= of) return { state: 'solved', note: null, testOutput };
  const note = error ? 'The hidden tests did not end.' : `${Math.min(passed, of)} of ${of} hidden tests passed.`;
  return { state: 'unsolved', note, testOutput };
}

function solutionLine({ files, solution }: SuiteTask): string {
  const edits = Object.entries(solution).map(([path, newText]): SolutionEdit => ({
    path,
    oldText: files[path] ?? null,
    newText,
  }));
  return `${SOLUTION_MARK}${JSON.stringify(edits)}`;
}

export async function suiteCase(run: EvaluationRun, id: string): Promise<Case | Skipped> {
  const task = suite.find((known) => known.id === id);
  if (!task) return { skipped: 'This release no longer has the task.' };
  const { program, probe, needs, check, sources } = toolchains[task.language];
  if (!(await run.exec.call('probeToolchain', { program, args: probe, env: run.caller.commandEnv })))
    return { skipped: `It needs ${needs} or later, as "${program}" on the PATH.` };
  const isScripted = run.evaluation.kind === 'harnessTest';
  const rules = `Keep the code ${sources.words}, and use only the standard library.`;
  return {
    title: `${isScripted ? 'Scripted test of the harness' : 'Evaluation'}: ${id}`,
    folderName: 'app',
    source: { files: task.files },
    goal: [task.goal, rules, ...(isScripted ? [solutionLine(task)] : [])].join('\n\n'),
    checks: [formatCommand({ program, args: check })],
    closedPaths: placesOfSuite(),
    conclude: (record) => judge(run, task, record),
  };
}

import type { Command } from 'commander';
import { type ErrorData, toErrorData } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { logFolder } from '@shared/node/data-folder';
import {
  examineBroker,
  examineDatabase,
  examineElectron,
  examineFolder,
  examineGit,
  examineKeychain,
  examineModel,
  examineNativeModules,
  examineNode,
  examineRipgrep,
  examineSandbox,
  type Finding,
  warning,
} from '../examinations';
import { type ExitCode, exitCodes } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { print, printJson } from '../terminal/output';
import { dim, green, indent, lines, red, yellow } from '../terminal/text';

const marks = { ok: green('✓'), warning: yellow('!'), problem: red('✗') };
/** Where the findings begin: after the mark and the longest name. */
const FINDING_COLUMN = 12;

async function doctor(invocation: Invocation): Promise<ExitCode> {
  const connecting = invocation.broker();
  const broker = await connecting.catch(() => null);
  const withBroker = (examine: (broker: Broker) => Promise<Finding>) => () =>
    broker ? examine(broker) : warning('Not checked, because the broker is not running.');
  const examinations: Record<string, () => Finding | Promise<Finding>> = {
    node: examineNode,
    git: examineGit,
    ripgrep: () => examineRipgrep(broker),
    modules: examineNativeModules,
    sandbox: examineSandbox,
    data: () => examineFolder(invocation.dataFolder),
    logs: () => examineFolder(logFolder(invocation.dataFolder)),
    broker: () => connecting.then(examineBroker),
    database: withBroker(examineDatabase),
    keychain: withBroker(examineKeychain),
    model: withBroker(examineModel),
    electron: examineElectron,
  };

  const checks: (Finding & { name: string })[] = [];
  let error: ErrorData | null = null;
  for (const [name, examine] of Object.entries(examinations)) {
    let finding: Finding;
    try {
      finding = await examine();
    } catch (thrown) {
      const problem = toErrorData(thrown);
      error ??= problem;
      finding = { status: 'problem', message: problem.message, detail: problem.detail };
    }
    checks.push({ name, ...finding });
    const { status, message, detail } = finding;
    const label = `${marks[status]} ${name.padEnd(FINDING_COLUMN - 2)}`;
    if (!invocation.json) print(lines(label + message, detail && indent(dim(detail), FINDING_COLUMN)));
  }
  if (invocation.json) printJson({ checks, error });
  return error ? exitCodes.error : exitCodes.done;
}

export function addDoctorCommand(program: Command): void {
  program.command('doctor').description('say what is missing and how to get it').action(action(doctor));
}

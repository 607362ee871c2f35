import { type Command, Option } from 'commander';
import { readArtifact } from '@shared/api/paging';
import { ForgeError } from '@shared/errors';
import { artifactText } from '../drive/patch';
import { action, type Invocation } from '../invocation';
import { inProject } from '../project-path';
import { pipeBytes, printJson, write } from '../terminal/output';
import { TASK_ID_HELP } from './options';

const sideNames = ['before', 'after'] as const;
type SideName = (typeof sideNames)[number];

const absences = { binary: 'it is binary', tooLarge: 'it is too large', absent: 'the file does not exist there' };

async function sides(invocation: Invocation, id: string, file: string, { side }: { side: SideName }): Promise<void> {
  const broker = await invocation.broker();
  const task = await broker.call('tasks.get', { taskId: id });
  const path = inProject(task, file);
  const artifacts = await broker.call('tasks.fileSides', { taskId: task.id, path });
  if (invocation.json) {
    const [before, after] = await Promise.all(
      sideNames.map(async (name) => artifacts[name] && artifactText(broker, task.id, artifacts[name])),
    );
    return printJson({ path, before, after, notShown: artifacts.notShown ?? null });
  }
  const artifact = artifacts[side];
  if (!artifact) {
    const why = absences[artifacts.notShown ?? 'absent'];
    throw new ForgeError('INVALID_INPUT', `There is no text of ${path} ${side} the change: ${why}.`);
  }
  if (process.stdout.isTTY) write(await artifactText(broker, task.id, artifact));
  else await pipeBytes(readArtifact(broker, task.id, artifact));
}

export function addSidesCommand(program: Command): void {
  program
    .command('sides')
    .description("print a file as it is before or after a task's change")
    .argument('<id>', TASK_ID_HELP)
    .argument('<path>', 'a changed file, relative to the project')
    .addOption(new Option('--side <side>', 'the side to print; --json gives both').choices(sideNames).default('after'))
    .action(action(sides));
}

import { Argument, type Command } from 'commander';
import { findBroker } from '@shared/node/broker-client';
import { callerFromEnvironment } from '@shared/node/caller';
import { type Candidate, candidatesAfter } from '../completion/candidates';
import { completionScripts, type Shell } from '../completion/scripts';
import { action, type Invocation } from '../invocation';
import { print } from '../terminal/output';
import { shortId } from '../views/next-steps';

/** The newest tasks. A key press starts no broker, so there are none unless one runs. */
async function listTasks({ dataFolder }: Invocation): Promise<Candidate[]> {
  const peer = (await findBroker(dataFolder))?.peer;
  if (!peer) return [];
  try {
    await peer.call('session.begin', { caller: callerFromEnvironment() });
    const { tasks } = await peer.call('tasks.list', {});
    return tasks.map((task) => ({ word: shortId(task), description: task.title }));
  } finally {
    peer.close();
  }
}

export function addCompletionCommands(program: Command): void {
  program
    .command('completion')
    .description('print the script that makes Tab complete these commands')
    .addArgument(new Argument('<shell>', 'your shell').choices(Object.keys(completionScripts)))
    .action(
      action(async (invocation, shell: Shell) => {
        const script = completionScripts[shell];
        invocation.report({ shell, script }, () => script);
      }),
    );
  program
    .command('__complete', { hidden: true })
    .description('list what may complete the last word')
    .argument('[words...]', 'what has been typed')
    .action(
      action(async (invocation, words: string[]) => {
        const typed = words.at(-1) ?? '';
        const found = candidatesAfter(program, words.slice(0, -1), typed);
        if (found === 'files') return print(':files');
        for (const { word, description } of found === 'tasks' ? await listTasks(invocation) : found) {
          if (word.startsWith(typed)) print(`${word}\t${description.replace(/\s+/g, ' ')}`.trimEnd());
        }
      }),
    );
}

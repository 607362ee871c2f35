import { type Command, InvalidArgumentError } from 'commander';
import { listRequests, readContext, readContextItem, readSentRequest } from '@shared/api/context-paging';
import { MAX_CUSTOM_PROMPT_LENGTH, MIN_CAP_TOKENS } from '@shared/domain/context';
import { ForgeError } from '@shared/errors';
import { action, type Invocation } from '../invocation';
import { inProject } from '../project-path';
import { dim } from '../terminal/text';
import { printToStderr } from '../terminal/output';
import { readStandardInput } from '../uploads';
import { describeContext, describeItem, describeRequests, describeSent } from '../views/task-context';
import { TASK_ID_HELP, wholeNumber } from './options';

interface Options {
  thread?: string;
  text?: string;
}

const choices = {
  pin: 'send an item whole, however short room gets',
  remove: 'stop sending an item',
  summarise: 'send a summary in the place of an item',
  reset: 'take back a pin, a removal or a summary',
} as const;

async function show(invocation: Invocation, taskId: string, { thread }: Options): Promise<void> {
  const context = await readContext(await invocation.broker(), { taskId, thread });
  invocation.report({ context }, () => describeContext(context));
}

async function showItem(invocation: Invocation, taskId: string, id: string, { thread }: Options): Promise<void> {
  const found = await readContextItem(await invocation.broker(), { taskId, thread, id });
  invocation.report(found, () => found.text);
}

function decide(
  choice: keyof typeof choices,
): (invocation: Invocation, taskId: string, id: string, options: Options) => Promise<void> {
  return async (invocation, taskId, id, { thread, text }) => {
    if (choice === 'summarise' && !text && invocation.interactive) printToStderr(dim('Asking for a summary…'));
    const item = await (await invocation.broker()).call('context.choose', { taskId, thread, id, choice, text });
    invocation.report({ item }, () => describeItem(item));
  };
}

async function add(invocation: Invocation, taskId: string, file: string, { thread }: Options): Promise<void> {
  const broker = await invocation.broker();
  const path = inProject(await broker.call('tasks.get', { taskId }), file) || '.';
  const item = await broker.call('context.add', { taskId, thread, path });
  invocation.report({ item }, () => describeItem(item));
}

function parseCap(value: string): number | 'off' {
  if (value === 'off') return value;
  if (/^\d+$/.test(value) && Number(value) >= MIN_CAP_TOKENS) return Number(value);
  throw new InvalidArgumentError(`It must be "off", or a whole number of at least ${MIN_CAP_TOKENS}.`);
}

async function setCap(invocation: Invocation, taskId: string, given: number | 'off'): Promise<void> {
  const cap = given === 'off' ? null : given;
  await (await invocation.broker()).call('context.cap', { taskId, limit: cap });
  invocation.report({ cap }, () =>
    cap
      ? `A request, with room for its reply, now fits in ${cap} tokens.`
      : "Only the model's window limits a request now.",
  );
}

const compactionOutcomes = {
  compacted: 'A summary now stands in for the earlier steps.',
  queued: "The earlier steps will be summarised before the task's next request.",
  nothingToCompact: 'There is too little to summarise yet.',
};

async function compact(invocation: Invocation, taskId: string): Promise<void> {
  invocation.hint('Asking for a summary…');
  const { outcome } = await (await invocation.broker()).call('composer.compact', { taskId });
  invocation.report({ outcome }, () => compactionOutcomes[outcome]);
}

async function requests(invocation: Invocation, taskId: string): Promise<void> {
  const all = (await listRequests(await invocation.broker(), taskId)).reverse();
  invocation.report({ requests: all }, () => describeRequests(all));
}

async function sent(invocation: Invocation, taskId: string, number?: number): Promise<void> {
  const request = await readSentRequest(await invocation.broker(), taskId, number);
  invocation.report(request, () => describeSent(request));
}

async function showPrompt(invocation: Invocation): Promise<void> {
  const { id: projectId } = await invocation.openProject();
  const prompt = await (await invocation.broker()).call('context.prompt', { projectId });
  invocation.report(
    prompt,
    () => prompt.text || 'This project has no custom prompt. "forgepilot prompt set" gives it one.',
  );
}

async function savePrompt(invocation: Invocation, text: string): Promise<void> {
  const { id: projectId } = await invocation.openProject();
  const prompt = await (await invocation.broker()).call('context.setPrompt', { projectId, text });
  invocation.report(prompt, () =>
    prompt.text ? 'Saved. Each conversation that begins from now on gets it.' : 'Removed.',
  );
}

function findFault(text: string): string | false {
  if (!text) return 'is empty';
  if (text.includes('\0')) return 'is not UTF-8 text';
  return text.length > MAX_CUSTOM_PROMPT_LENGTH && `has more than ${MAX_CUSTOM_PROMPT_LENGTH} characters`;
}

async function setPrompt(invocation: Invocation, given: string): Promise<void> {
  const text = (given === '-' ? await readStandardInput() : given).trim();
  const fault = findFault(text);
  if (!fault) return savePrompt(invocation, text);
  throw new ForgeError('INVALID_INPUT', `The prompt ${fault}.`, {
    detail: 'The saved one stays as it is. "forgepilot prompt clear" removes it.',
  });
}

export function addTaskContextCommands(program: Command): void {
  const context = program.command('task-context').description('see and change what a task sends to its model');
  const ofTask = (name: string, description: string): Command =>
    context
      .command(name, { isDefault: name === 'show' })
      .description(description)
      .argument('<id>', TASK_ID_HELP);
  const inThread = (name: string, description: string): Command =>
    ofTask(name, description).option('--thread <name>', 'another conversation than the one that goes on next');
  const ofItem = (name: string, description: string): Command =>
    inThread(name, description).argument('<item>', 'as "show" names it');

  inThread('show', "list the next request's items, with source, tokens, reason and score").action(action(show));
  ofItem('item', "print an item's whole text").action(action(showItem));
  for (const choice of Object.keys(choices) as (keyof typeof choices)[]) {
    const command = ofItem(choice, choices[choice]).action(action(decide(choice)));
    if (choice === 'summarise')
      command.alias('summarize').option('--text <summary>', "your own, in the place of a model's");
  }
  inThread('add', 'add a file of the project, pinned')
    .argument('<path>', "from the project's folder")
    .action(action(add));
  ofTask('cap', 'limit the tokens of a request and its reply')
    .argument('<tokens>', 'a number, or "off"', parseCap)
    .action(action(setCap));
  ofTask('compact', "summarise the steps before the model's last reply").action(action(compact));
  ofTask('requests', 'list the requests that the roles have made').action(action(requests));
  ofTask('sent', 'print exactly what the model was sent')
    .argument('[request]', 'its number; the newest by default', wholeNumber())
    .action(action(sent));

  const prompt = program.command('prompt').description("your standing instructions for a project's tasks");
  prompt.command('show', { isDefault: true }).description('print them').action(action(showPrompt));
  prompt
    .command('set')
    .description('replace them')
    .argument('<text>', '"-" reads standard input')
    .action(action(setPrompt));
  prompt
    .command('clear')
    .description('remove them')
    .action(action((invocation) => savePrompt(invocation, '')));
}

import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ChannelDraft } from '@shared/api/notify';
import { CHANNEL_NAME_PATTERN, type ChannelKind, isOutbound, messageLanguages } from '@shared/domain/notify-terms';
import { taskModes, userRoles } from '@shared/domain/vocabulary';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { askLine } from '../terminal/prompt';
import { paragraphs } from '../terminal/text';
import { readStandardInput } from '../uploads';
import { describeSteps } from '../views/next-steps';
import { describeChannels, describeDeliveries, describeNotify } from '../views/notify';

interface AddOptions extends Pick<
  ChannelDraft,
  'name' | 'url' | 'language' | 'role' | 'mode' | 'approvePlan' | 'tokenId' | 'corpId'
> {
  chat?: string;
  sender?: string[];
  secretStdin?: boolean;
  secretEnv?: string;
  aesKeyEnv?: string;
}

const secretNames: Record<ChannelKind, string> = {
  webhook: 'signing secret',
  telegram: "bot's token",
  wecom: "robot's address or key",
  inbound: 'signing secret',
  'wecom-inbound': 'Token',
};

function toName(text: string): string {
  if (new RegExp(CHANNEL_NAME_PATTERN).test(text.toLowerCase())) return text.toLowerCase();
  throw new InvalidArgumentError('A name has up to 40 letters, digits, "-" and "_".');
}

function toLimit(text: string): number {
  if (/^[1-9]\d?$/.test(text) && Number(text) <= 50) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 50.');
}

/** One a line. They are never arguments, which other users and the shell's history can see. */
async function readSecrets(names: string[]): Promise<string[]> {
  const piped = process.stdin.isTTY ? null : (await readStandardInput()).trim().split('\n');
  const secrets: string[] = [];
  for (const name of names) {
    const secret = (piped ? piped.shift() : await askLine(`The ${name}:`, { hidden: true }))?.trim();
    if (!secret) throw new UsageError(`The ${name} was not given.`, 'Type it when asked, or pipe it in.');
    secrets.push(secret);
  }
  return secrets;
}

async function showStatus(invocation: Invocation): Promise<void> {
  const status = await (await invocation.broker()).call('notify.status', {});
  invocation.report(status, () => describeNotify(status));
}

async function add(invocation: Invocation, kind: ChannelKind, options: AddOptions): Promise<void> {
  const { name, url, language, role, mode, approvePlan, tokenId, corpId, secretEnv, aesKeyEnv } = options;
  const broker = await invocation.broker();
  const isNew = !(await broker.call('notify.status', {})).channels.some((channel) => channel.name === name);
  const reads = options.secretStdin ?? (isNew && secretEnv === undefined && invocation.interactive);
  if (isNew && !reads && secretEnv === undefined)
    throw new UsageError(`The ${secretNames[kind]} was not given.`, 'Add --secret-stdin or --secret-env NAME.');
  const needsKey = kind === 'wecom-inbound' && aesKeyEnv === undefined;
  const [secret, aesKey] = reads ? await readSecrets([secretNames[kind], ...(needsKey ? ['EncodingAESKey'] : [])]) : [];
  const namesProject = !isOutbound(kind) && (isNew || invocation.namedFolder !== undefined);
  const channel = await broker.call('notify.save', {
    ...{ name, kind, url, language, role, mode, approvePlan, tokenId, corpId, secret, aesKey },
    ...{ chatId: options.chat, senders: options.sender, secretVariable: secretEnv, aesKeyVariable: aesKeyEnv },
    projectId: namesProject ? (await invocation.openProject()).id : undefined,
  });
  const next: [string, string] = isOutbound(kind) ? [`notify test ${name}`, 'send a test'] : ['serve', 'listen for it'];
  invocation.report(channel, () => paragraphs(describeChannels([channel]), describeSteps([next])));
}

async function test(invocation: Invocation, name: string): Promise<void> {
  invocation.hint('Sending…');
  const delivery = await (await invocation.broker()).call('notify.test', { name });
  invocation.report(delivery, () => `The test was delivered to "${name}".`);
}

async function showDeliveries(
  invocation: Invocation,
  name?: string,
  { limit }: { limit?: number } = {},
): Promise<void> {
  const found = await (await invocation.broker()).call('notify.deliveries', { name, limit });
  invocation.report(found, () => describeDeliveries(found.deliveries));
}

async function remove(invocation: Invocation, name: string): Promise<void> {
  await (await invocation.broker()).call('notify.remove', { name });
  invocation.report({ removed: name }, () => `Removed "${name}".`);
}

async function changeAllowlist(invocation: Invocation, added: string[], given: string[]): Promise<void> {
  const broker = await invocation.broker();
  const { allowlist } = await broker.call('notify.status', {});
  const dropped = given.map((host) => host.trim().toLowerCase());
  const unknown = dropped.find((host) => !allowlist.includes(host));
  if (unknown !== undefined) throw new UsageError(`"${unknown}" is not listed.`, '"forgepilot notify" shows the list.');
  const hosts = [...allowlist.filter((host) => !dropped.includes(host)), ...added];
  await broker.call('notify.setAllowlist', { hosts });
  await showStatus(invocation);
}

function addKinds(parent: Command): void {
  const kind = (name: ChannelKind, description: string): Command =>
    parent
      .command(name)
      .description(description)
      .option('--name <name>', 'of the channel; a known one is changed', toName, name)
      .addOption(
        new Option('--secret-stdin', `read the ${secretNames[name]} from standard input, for the keychain`).conflicts(
          'secretEnv',
        ),
      )
      .option('--secret-env <name>', 'take it from this variable')
      .action(action((invocation, options: AddOptions) => add(invocation, name, options)));
  const inbound = (name: ChannelKind, description: string): Command =>
    kind(name, description)
      .addOption(new Option('--role <role>', 'that its tasks run as (default: developer)').choices(userRoles))
      .addOption(new Option('--mode <mode>', 'of its tasks (default: execute)').choices(taskModes))
      .option('--approve-plan', 'approve their plans in advance')
      .option('--no-approve-plan', 'let their plans wait for a person (default)')
      .option('--token-id <id>', "confine them as this stored token's are, until it is revoked");
  const language = (): Option => new Option('--language <language>', 'of the messages').choices(messageLanguages);

  kind('webhook', 'post every change of status, signed').option('--url <url>', 'where to');
  kind('telegram', 'tell a Telegram chat when a task waits or ends')
    .option('--chat <id>', "its number, or a channel's @name")
    .option('--url <url>', 'of a Bot API server of your own')
    .addOption(language());
  kind('wecom', 'tell a WeCom group when a task waits or ends')
    .option('--url <url>', 'of a private deployment or a gateway')
    .addOption(language());
  inbound('inbound', 'start tasks in this project by signed requests');
  inbound('wecom-inbound', 'start tasks in this project by messages to a WeCom application')
    .option('--corp-id <id>', "the company's id")
    .option('--aes-key-env <name>', 'take the EncodingAESKey from this variable, and not from a second line')
    .option('--sender <userid...>', 'only these members may (default: all who see the application)')
    .addOption(language());
}

export function addNotifyCommands(program: Command): void {
  const notify = program.command('notify').description('send webhooks and chat messages, and take signed requests');
  notify.command('list', { isDefault: true }).description('list the channels').action(action(showStatus));
  addKinds(notify.command('add').description('set a channel up, or change one'));
  notify.command('test').description('send a test now').argument('<name>', 'a channel', toName).action(action(test));
  notify
    .command('deliveries')
    .description('list what was sent and received, newest first')
    .argument('[name]', 'a channel', toName)
    .option('--limit <number>', 'how many (default: 20)', toLimit)
    .action(action(showDeliveries));
  notify
    .command('remove')
    .description('remove a channel, with its secrets and its backlog')
    .argument('<name>', 'a channel', toName)
    .action(action(remove));
  notify
    .command('allow')
    .description('put a host or a range on the outbound allowlist')
    .argument('<host...>', 'such as ci.corp:8443 or 10.0.0.0/8')
    .action(action((invocation, hosts: string[]) => changeAllowlist(invocation, hosts, [])));
  notify
    .command('disallow')
    .description('take one off it')
    .argument('<host...>')
    .action(action((invocation, hosts: string[]) => changeAllowlist(invocation, [], hosts)));
}

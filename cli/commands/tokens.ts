import { type Command, Option } from 'commander';
import type { Identity } from '@shared/domain/caller';
import type { StoredToken } from '@shared/domain/tenant';
import { userRoles } from '@shared/domain/vocabulary';
import { action, type Invocation } from '../invocation';
import { bold, dim, lines, oneLine, table } from '../terminal/text';

function describeTokens(tokens: StoredToken[]): string {
  if (tokens.length === 0) return dim('No tokens. "forgepilot tokens create" makes one.');
  return table(
    tokens.map(({ id, tenant, user, role, label, createdAt, revokedAt }) => [
      ...[id, tenant, oneLine(user), role],
      revokedAt ? dim(`revoked ${revokedAt.slice(0, 10)}`) : `since ${createdAt.slice(0, 10)}`,
      oneLine(label),
    ]),
  );
}

async function list(invocation: Invocation, { tenant }: { tenant?: string }): Promise<void> {
  const found = await (await invocation.broker()).call('tokens.list', { tenant });
  invocation.report(found, () => describeTokens(found.tokens));
}

async function create(
  invocation: Invocation,
  { tenant, user, role, label }: Identity & { label?: string },
): Promise<void> {
  const { token, secret } = await (await invocation.broker()).call('tokens.create', { tenant, user, role, label });
  invocation.report({ ...token, secret }, () =>
    lines(
      describeTokens([token]),
      bold(secret),
      dim('It is shown this once. Paste it into the sign-in page of "forgepilot serve", or send it as a bearer token.'),
    ),
  );
}

async function revoke(invocation: Invocation, given: string): Promise<void> {
  // Whoever has found a leaked token has the token, and only its id should travel on.
  const id = /^fpt_([0-9a-f]+)_/.exec(given.trim())?.[1] ?? given;
  const token = await (await invocation.broker()).call('tokens.revoke', { id });
  invocation.report(token, () => describeTokens([token]));
}

async function sessions(invocation: Invocation): Promise<void> {
  const found = await (await invocation.broker()).call('sessions.list', {});
  invocation.report(found, () =>
    table(
      found.sessions.map(({ tokenId, tenant, user, role, since }) => [
        ...[tokenId ?? dim('no stored token'), tenant, oneLine(user), role],
        `since ${since.slice(0, 19).replace('T', ' ')} UTC`,
      ]),
    ),
  );
}

export function addTokenCommands(program: Command): void {
  const tokens = program.command('tokens').description("let a tenant's users into a shared server");
  tokens
    .command('list', { isDefault: true })
    .description('list them, newest first')
    .option('--tenant <name>', "only this tenant's")
    .action(action(list));
  tokens
    .command('create')
    .description('make a token, and print it this once')
    .requiredOption('--tenant <name>', 'a tenant that has been added')
    .requiredOption('--user <name>', 'the name in the audit log and in commits')
    .addOption(new Option('--role <role>', 'what it allows').choices(userRoles).default('developer'))
    .option('--label <text>', 'what it is for')
    .action(action(create));
  tokens
    .command('revoke')
    .description('end a token, and its open connections')
    .argument('<id>', 'its id, or the token itself')
    .action(action(revoke));
  tokens.command('sessions').description('list the connections that are open now').action(action(sessions));
}

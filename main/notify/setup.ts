// Adds, changes and removes channels.
import type { ChannelDraft } from '@shared/api/notify';
import type { Caller } from '@shared/domain/caller';
import { DEFAULT_KEY_VARIABLE } from '@shared/domain/model-terms';
import { type ChannelKind, MAX_CHANNELS, serviceUrls } from '@shared/domain/notify-terms';
import { modeEdits, userRoles } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { isAddressEntry, parseWebUrl } from '@shared/node/address-rules';
import { KeyedQueue } from '../keyed-queue';
import { checkedVariable } from '../models/fields';
import { forgetSecrets, type KeepSecret, withNewSecrets } from '../models/profile-secrets';
import { getProject } from '../projects/projects';
import { refuseViewer } from '../tasks/allowed-actions';
import { hasServersAccount } from '../tenants/reach';
import { findDestinationRefusal } from './destinations';
import { noKeychain } from './environments';
import { channelNamed, type InboundTerms, keychainAccountsOf, readSetup, writeSetup } from './saved';
import type { SavedChannel, SavedSecret } from './saved';
import { seal } from './sealed';
import { checkedSecret, type SecretUse } from './secret-forms';
import { type NotifyServices, rulesFor } from './send';

type Field = keyof ChannelDraft;
const inboundFields: Field[] = ['projectId', 'role', 'mode', 'approvePlan', 'tokenId'];
const fieldsOf: Record<ChannelKind, Field[]> = {
  webhook: ['url'],
  telegram: ['url', 'chatId', 'language'],
  wecom: ['url', 'language'],
  inbound: inboundFields,
  'wecom-inbound': [...inboundFields, 'language', 'corpId', 'senders', 'aesKey', 'aesKeyVariable'],
};

/** By tenant, because the keychain cannot be waited for inside a transaction. */
const changes = new KeyedQueue();

function requireOwner(caller: Caller): void {
  if (hasServersAccount(caller)) return;
  throw new ForgeError('TOOL_NOT_ALLOWED', "Only the server's owner may name a variable or change the allowlist.", {
    detail: 'Ask them to run "forgepilot notify" on the server, as your tenant.',
  });
}

function required<Value>(value: Value | undefined, field: string): Value {
  if (value !== undefined) return value;
  throw new ForgeError('INVALID_INPUT', `This channel needs "${field}".`);
}

interface Saving {
  services: NotifyServices;
  caller: Caller;
  keep: KeepSecret;
}

async function placeSecret(
  { services, caller, keep }: Saving,
  use: SecretUse,
  given: { value?: string; variable?: string; kept?: SavedSecret },
): Promise<SavedSecret> {
  const { value, variable, kept } = given;
  if (value && variable) throw new ForgeError('INVALID_INPUT', 'Give a key or a variable, and not both.');
  if (value) {
    const secret = checkedSecret(use, value);
    services.redactor.remember(secret);
    const keychainAccount = await keep(secret).catch(() => null);
    if (keychainAccount) return { keychainAccount };
    // It only signs news of tasks that lie in the same folder. The other kinds open an account, or start tasks.
    return use === 'webhook'
      ? { sealed: await seal(services.dataFolder, caller.identity.tenant, secret) }
      : noKeychain();
  }
  if (!variable) return required(kept, use === 'aesKey' ? use : 'secret');
  requireOwner(caller);
  const name = checkedVariable(variable);
  if (name === DEFAULT_KEY_VARIABLE) throw new ForgeError('INVALID_INPUT', `${name} is for the model's key.`);
  return { variable: name };
}

function addressOf(kind: 'webhook' | 'telegram' | 'wecom', given: string | undefined): string {
  if (kind === 'webhook') return parseWebUrl(required(given, 'url')).href;
  const { origin, pathname, search } = parseWebUrl(given ?? serviceUrls[kind]);
  if (!search && !/\/bot\d+:|\/cgi-bin\//.test(pathname)) return origin + pathname.replace(/\/+$/, '');
  throw new ForgeError('INVALID_INPUT', "Give the service's address alone, and the token or the key as the secret.");
}

async function inboundTerms({ services, caller }: Saving, draft: Partial<InboundTerms>): Promise<InboundTerms> {
  const { role = 'developer', mode = 'execute', approvePlan = false } = draft;
  const projectId = required(draft.projectId, 'projectId');
  const tokenId = caller.tokenId ?? draft.tokenId;
  const { tenant } = caller.identity;
  const token = services.tenants.tokens().find((known) => known.id === tokenId && known.tenant === tenant);
  if (tokenId !== undefined && token?.revokedAt !== null)
    throw new ForgeError('INVALID_INPUT', 'The tenant has no valid token with that id.');
  if ([caller.identity, token].some((holder) => holder && userRoles.indexOf(role) > userRoles.indexOf(holder.role)))
    throw new ForgeError('TOOL_NOT_ALLOWED', "A channel cannot have a higher role than yours, or than its token's.");
  if (modeEdits(mode)) refuseViewer(role, 'start a task that edits files');
  await services.store.transact(tenant, (tables) => getProject(tables, projectId));
  return { projectId, role, mode, approvePlan, tokenId };
}

async function channelOf(
  saving: Saving,
  given: ChannelDraft,
  former: SavedChannel | undefined,
  allowlist: string[],
): Promise<SavedChannel> {
  const { name, kind, secret: value, secretVariable: variable, aesKey, aesKeyVariable, ...fields } = given;
  const defined = Object.entries(fields).filter(([, field]) => field !== undefined);
  const draft = { ...former, ...Object.fromEntries(defined) } as Partial<typeof fields>;
  const { language = 'en' } = draft;
  const secretOr = (kept?: SavedSecret): Promise<SavedSecret> => placeSecret(saving, kind, { value, variable, kept });

  if (kind === 'inbound' || kind === 'wecom-inbound') {
    const common = { name, ...(await inboundTerms(saving, draft)), secret: await secretOr(former?.secret) };
    if (kind === 'inbound') return { ...common, kind };
    const [corpId, senders] = [required(draft.corpId, 'corpId').trim(), draft.senders ?? []];
    const kept = former?.kind === kind ? former.aesKey : undefined;
    const place = await placeSecret(saving, 'aesKey', { value: aesKey, variable: aesKeyVariable, kept });
    return { ...common, kind, language, corpId, senders, aesKey: place };
  }

  const url = addressOf(kind, draft.url);
  const refusal = findDestinationRefusal(kind, new URL(url), await rulesFor(saving.services, saving.caller, allowlist));
  if (refusal) throw refusal;
  // A signing secret never leaves. A token does, so it goes only where it was given for.
  if (kind === 'webhook') return { name, kind, url, secret: await secretOr(former?.secret) };
  const kept = former?.kind === kind && former.url === url ? former.secret : undefined;
  if (kind === 'wecom') return { name, kind, url, language, secret: await secretOr(kept) };
  const chatId = required(draft.chatId, 'chatId').trim();
  if (!/^(-?\d+|@\w+)$/.test(chatId))
    throw new ForgeError('INVALID_INPUT', "A Telegram chat is a number, or a channel's name after an @.");
  return { name, kind, url, language, chatId, secret: await secretOr(kept) };
}

export function saveChannel(services: NotifyServices, caller: Caller, draft: ChannelDraft): Promise<SavedChannel> {
  const { tenant } = caller.identity;
  const { name, kind, secret, secretVariable, ...fields } = draft;
  return changes.run(tenant, async () => {
    const stray = (Object.keys(fields) as Field[]).find(
      (field) => draft[field] !== undefined && !fieldsOf[kind].includes(field),
    );
    if (stray) throw new ForgeError('INVALID_INPUT', `A channel of the kind ${kind} has no "${stray}".`);
    const { channels, allowlist } = await services.store.transact(tenant, readSetup);
    const former = channels.find((saved) => saved.name === name);
    if (former && former.kind !== kind)
      throw new ForgeError('INVALID_INPUT', `The name "${name}" is taken by a channel of another kind.`);
    if (!former && channels.length >= MAX_CHANNELS)
      throw new ForgeError('INVALID_INPUT', `There can be at most ${MAX_CHANNELS} channels.`);

    const channel = await withNewSecrets(async (keep) => {
      const next = await channelOf({ services, caller, keep }, draft, former, allowlist);
      await services.store.transact(tenant, async (tables) => {
        const all = former ? channels.map((saved) => (saved === former ? next : saved)) : [...channels, next];
        await writeSetup(tables, { channels: all, allowlist });
        // It may just have been put right.
        await tables.deliveries.update({ channel: name, state: 'pending' }, { nextAttemptAt: null });
      });
      return next;
    });
    await forgetSecrets(keychainAccountsOf(former).filter((account) => !keychainAccountsOf(channel).includes(account)));
    return channel;
  });
}

export function removeChannel({ store }: NotifyServices, tenant: string, name: string): Promise<void> {
  return changes.run(tenant, async () => {
    const removed = await store.transact(tenant, async (tables) => {
      const setup = await readSetup(tables);
      const channel = channelNamed(setup, name);
      await writeSetup(tables, { ...setup, channels: setup.channels.filter((saved) => saved !== channel) });
      await tables.deliveries.delete({ channel: name });
      return channel;
    });
    await forgetSecrets(keychainAccountsOf(removed));
  });
}

export async function setAllowlist({ store }: NotifyServices, caller: Caller, hosts: string[]): Promise<void> {
  requireOwner(caller);
  const allowlist = [...new Set(hosts.map((host) => host.trim().toLowerCase()))];
  const wrong = allowlist.find((entry) => !isAddressEntry(entry));
  if (wrong !== undefined)
    throw new ForgeError('INVALID_INPUT', `"${wrong}" is not a host or a range of addresses.`, {
      detail: 'Write localhost:3000, wiki.corp, *.corp.example or 10.0.0.0/8, with no URL around it.',
    });
  const { tenant } = caller.identity;
  await changes.run(tenant, () =>
    store.transact(tenant, async (tables) => writeSetup(tables, { ...(await readSetup(tables)), allowlist })),
  );
}

// Requests that start a task without a token. A signature lets one in, and the channel says all else.
import { hash } from 'node:crypto';
import type { Caller } from '@shared/domain/caller';
import type { Task } from '@shared/domain/task';
import { ForgeError, toErrorData } from '@shared/errors';
import { isSameSecret } from '@shared/node/socket-address';
import type { Static } from 'typebox';
import { LessThan } from 'typeorm';
import { parseObject } from '../audit/record';
import { requestText } from '../request-text';
import type { Services } from '../services';
import { tokenCaller } from '../tenants/token-caller';
import { findProblems } from '../validation';
import { addFinished } from './deliveries';
import type { Environments } from './environments';
import { type InboundAnswer, InboundBody, type InboundRequest } from './inbound-request';
import { sign } from './protocols';
import { type InboundChannel, readSetup, type SavedSecret, sends, type WeComInbound } from './saved';
import type { SecretUse } from './secret-forms';
import { decrypt, readFields, sealReply, weComSignature } from './wecom-envelope';
import { leadOf, refusalOf, weComText } from './wording';

/** How far a request's time may be from ours. */
const WINDOW_MS = 5 * 60_000;
/** Far beyond the window, so that a clock which is set back lets no request in again. */
const RECEIPT_LIFE_MS = 24 * 60 * 60_000;
/** Of a WeCom callback, which must be parsed before its signature can be checked. A text has at most 2 KB. */
const MAX_ENVELOPE_BYTES = 32 * 1024;

const acknowledged = { status: 200, type: 'text/plain', body: '' };

class Reception {
  constructor(
    private readonly services: Services,
    private readonly environments: Environments,
    private readonly request: InboundRequest,
    private readonly channel: InboundChannel,
  ) {}

  async signedJson(): Promise<InboundAnswer> {
    const { method, timestamp, signature, body } = this.request;
    const secret = method === 'POST' && (await this.secret(this.channel.secret, 'inbound'));
    const expected = secret && sign(secret, `${timestamp}.`, body);
    if (!expected || !isSameSecret(signature.toLowerCase(), expected)) return null;
    const { id, status } = await this.recorded(async () => {
      requireFresh(timestamp);
      if (!(await this.isFirst(expected))) throw replayed();
      const fields = parseObject(requestText(body));
      const problems = findProblems(InboundBody, fields);
      if (problems) throw new ForgeError('INVALID_INPUT', `The request is not valid: ${problems}.`);
      return this.start(fields as Static<typeof InboundBody>);
    });
    return { status: 202, type: 'application/json', body: JSON.stringify({ id, status }) };
  }

  async weCom({ secret, aesKey: savedKey, corpId, senders, language }: WeComInbound): Promise<InboundAnswer> {
    const { method, query, body } = this.request;
    const [signature, timestamp, nonce] = [query.get('msg_signature'), query.get('timestamp'), query.get('nonce')];
    if (!signature || !timestamp || !nonce || body.length > MAX_ENVELOPE_BYTES) return null;
    // A plus of base64 that was not escaped arrives as a space.
    const encrypted =
      method === 'GET' ? query.get('echostr')?.replaceAll(' ', '+') : readFields(body.toString()).get('Encrypt');
    const token = await this.secret(secret, 'wecom-inbound');
    if (!token || !encrypted || !isSameSecret(signature, weComSignature(token, timestamp, nonce, encrypted)))
      return null;

    const keys = { token, corpId, aesKey: (await this.secret(savedKey, 'aesKey')) ?? '' };
    const text = keys.aesKey ? decrypt(keys, encrypted) : null;
    try {
      requireFresh(timestamp);
      if (text === null) throw new ForgeError('INVALID_INPUT', 'The message is for another key or another company.');
      // The same signature fits a message that is passed off as the check, whose answer would be its plain text.
      if (method === 'GET' && text.trimStart().startsWith('<')) throw replayed();
    } catch (error) {
      return this.refuse(error);
    }
    if (method === 'GET') return { ...acknowledged, body: text };

    const message = readFields(text);
    const [member, id, goal] = [message.get('FromUserName'), message.get('MsgId'), message.get('Content')];
    if (message.get('MsgType') !== 'text' || !member || !id || !goal) return acknowledged;
    // WeCom repeats a message, under a new signature, until it is acknowledged.
    if (!(await this.isFirst(`${corpId}/${id}`))) return this.refuse(replayed()).catch(() => acknowledged);
    const reply = await this.recorded(async () => {
      if (senders.length > 0 && !senders.some((sender) => sender.toLowerCase() === member.toLowerCase()))
        throw new ForgeError('TOOL_NOT_ALLOWED', `${member} is not among the channel's senders.`);
      return this.start({ goal });
    }).then(
      (task) => ({ lead: leadOf(task.id, 'queued', language), quoted: '' }),
      (error: unknown) => refusalOf(toErrorData(error).code, language),
    );
    return { status: 200, type: 'application/xml', body: sealReply(keys, member, weComText(reply)) };
  }

  private get identity(): Caller['identity'] {
    return { tenant: this.request.tenant, user: `inbound:${this.channel.name}`, role: this.channel.role };
  }

  /** The list of channels says when one is missing. Whoever asks here is a stranger so far. */
  private secret(saved: SavedSecret, use: SecretUse): Promise<string | null> {
    return this.environments.secret(this.request.tenant, saved, use).catch(() => null);
  }

  /** On record before there is a task, so that no crash lets a request start two. */
  private isFirst(mark: string): Promise<boolean> {
    const digest = hash('sha256', mark);
    return this.services.store.transact(this.request.tenant, async ({ inboundReceipts }) => {
      await inboundReceipts.delete({ expiresAt: LessThan(new Date().toISOString()) });
      if (await inboundReceipts.first({ digest })) return false;
      await inboundReceipts.insert({ digest, expiresAt: new Date(Date.now() + RECEIPT_LIFE_MS).toISOString() });
      return true;
    });
  }

  private caller(): Caller {
    const { starter, tenant } = this.request;
    const { tokenId } = this.channel;
    const { tenants } = this.services;
    if (tokenId !== undefined && tenants.isValid(tokenId))
      return tokenCaller(this.services.dataFolder, starter, tokenId, this.identity);
    // Only a token confines a task to its tenant.
    if (tokenId === undefined && tenant === starter.identity.tenant) return { ...starter, identity: this.identity };
    throw new ForgeError('TOOL_NOT_ALLOWED', 'The channel has no valid token of its tenant to run under.', {
      detail: 'Set the channel up again with --token-id.',
    });
  }

  private start(words: Static<typeof InboundBody>): Promise<Task> {
    const { projectId, mode, approvePlan } = this.channel;
    return this.request.createTask(this.caller(), { ...words, projectId, mode, approvePlan, apply: false });
  }

  private async recorded(work: () => Promise<Task>): Promise<Task> {
    const task = await work().catch((error: unknown) => this.refuse(error));
    await this.services.store.transact(this.request.tenant, (tables) =>
      addFinished(tables, { channel: this.channel.name, event: 'inbound', taskId: task.id }),
    );
    return task;
  }

  private async refuse(thrown: unknown): Promise<never> {
    const { store, audit } = this.services;
    const [error, { name }] = [toErrorData(thrown), this.channel];
    const entry = { runId: null, action: 'inbound.receive', resource: name, decision: 'deny' };
    await audit.tryRecord(this.identity, { ...entry, reason: `${error.code}: ${error.message}` });
    await store.transact(this.request.tenant, (tables) =>
      addFinished(tables, { channel: name, event: 'inbound', error }),
    );
    throw thrown;
  }
}

function replayed(): ForgeError {
  return new ForgeError('INVALID_TASK_STATE', 'This request has been received before.', {
    detail: 'Sign each request anew, with the present time.',
  });
}

function requireFresh(timestamp: string): void {
  if (/^\d+$/.test(timestamp) && Math.abs(Date.now() - Number(timestamp) * 1000) <= WINDOW_MS) return;
  throw new ForgeError('TOOL_NOT_ALLOWED', "The request's time is more than five minutes from the server's.", {
    detail: 'Sign each request anew, with the present time.',
  });
}

export async function receiveInbound(
  services: Services,
  environments: Environments,
  request: InboundRequest,
): Promise<InboundAnswer> {
  const { channels } = await services.store.transact(request.tenant, readSetup);
  const channel = channels.find(({ name }) => name === request.name);
  if (!channel || sends(channel)) return null;
  const reception = new Reception(services, environments, request, channel);
  return channel.kind === 'inbound' ? reception.signedJson() : reception.weCom(channel);
}

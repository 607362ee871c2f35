import { createHash, randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { OpenSession } from '@shared/api/tenants';
import pLimit from 'p-limit';
import Type, { type Static } from 'typebox';
import writeFileAtomic from 'write-file-atomic';
import { decodeText } from '@shared/domain/attachment-rules';
import type { Identity } from '@shared/domain/caller';
import { readJsonValue } from '@shared/domain/json-file';
import { StoredToken, Tenant } from '@shared/domain/tenant';
import { ForgeError, hasCode } from '@shared/errors';
import { isSameSecret } from '@shared/node/socket-address';
import { findProblems } from '../validation';

const Saved = Type.Object({
  version: Type.Literal(1),
  tenants: Type.Array(Tenant),
  tokens: Type.Array(Type.Object({ ...StoredToken.properties, sha256: Type.String() })),
});
type Saved = Static<typeof Saved>;

/** The file is rewritten whole for each change, and a listing is one reply. */
const MAX_TOKENS = 2000;

/** A secret has 256 random bits, so a slow hash would add nothing but a way to keep the broker busy. */
const hashOf = (secret: string): string => createHash('sha256').update(secret).digest('hex');
const withoutHash = ({ sha256, ...token }: Saved['tokens'][number]): StoredToken => token;

/**
 * The tenants that the server's owner has added, and their tokens. Not in the database, where restoring a backup would
 * bring revoked tokens back. `changed` names a tenant whose reach or tokens have changed.
 */
export class TenantRegistry extends EventEmitter<{ changed: [tenant: string] }> {
  readonly sessions = new Set<OpenSession>();
  private readonly queue = pLimit(1);
  private saved: Saved = { version: 1, tenants: [], tokens: [] };
  /** While the file cannot be read no token is accepted, and nothing is written over it. */
  private fault: ForgeError | null = null;

  private constructor(private readonly file: string) {
    super();
    // Each connection listens.
    this.setMaxListeners(0);
  }

  static async open(dataFolder: string): Promise<TenantRegistry> {
    const registry = new TenantRegistry(path.join(dataFolder, 'tenants.json'));
    try {
      const { value: saved, fault } = readJsonValue(decodeText(await readFile(registry.file)));
      const problems = fault ? `line ${fault.line} is not JSON (${fault.code})` : findProblems(Saved, saved);
      if (problems) throw new Error(problems);
      registry.saved = saved as Saved;
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return registry;
      registry.fault = new ForgeError('IO_ERROR', `${registry.file} cannot be read: ${(error as Error).message}.`, {
        detail: 'No stored token is accepted. Repair or remove the file, and restart the broker.',
      });
    }
    return registry;
  }

  requireSound(): void {
    if (this.fault) throw this.fault;
  }

  list(): Tenant[] {
    return this.saved.tenants;
  }

  find(name: string): Tenant | null {
    return this.saved.tenants.find((tenant) => tenant.name === name) ?? null;
  }

  tokens(): StoredToken[] {
    return this.saved.tokens.map(withoutHash);
  }

  /** Without a name, for any tenant. One that has been added may get a token later, which reads what is stored now. */
  isReadByTokens(tenant?: string): boolean {
    const canHaveTokens = tenant === undefined || this.find(tenant) !== null;
    return canHaveTokens && this.saved.tokens.some(({ revokedAt }) => revokedAt === null);
  }

  isValid(tokenId: string): boolean {
    return this.saved.tokens.some(({ id, revokedAt }) => id === tokenId && revokedAt === null);
  }

  /** The id in front of a secret is public, and only picks the hash to compare with. */
  verify(secret: string): StoredToken | null {
    const token = this.saved.tokens.find(({ id }) => secret.startsWith(`fpt_${id}_`));
    const matches = isSameSecret(hashOf(secret), token?.sha256 ?? '');
    return token && matches && token.revokedAt === null && this.find(token.tenant) ? withoutHash(token) : null;
  }

  /** `decide` sees the tenants as they are once every earlier change has been written. */
  putTenant(name: string, decide: (former: Tenant | null) => Tenant): Promise<Tenant> {
    return this.change(name, ({ tenants }) => {
      const tenant = decide(this.find(name));
      const others = tenants.filter((other) => other.name !== name);
      return [{ tenants: [...others, tenant].sort((one, other) => one.name.localeCompare(other.name)) }, tenant];
    });
  }

  removeTenant(name: string): Promise<null> {
    return this.change(name, ({ tenants, tokens }) => [
      {
        tenants: tenants.filter((tenant) => tenant.name !== name),
        tokens: tokens.filter(({ tenant }) => tenant !== name),
      },
      null,
    ]);
  }

  /** The secret is returned this once. */
  issue(identity: Identity, label: string): Promise<{ token: StoredToken; secret: string }> {
    return this.change(identity.tenant, ({ tokens }) => {
      const kept = tokens.length < MAX_TOKENS ? tokens : tokens.filter(({ revokedAt }) => revokedAt === null);
      if (kept.length >= MAX_TOKENS) {
        throw new ForgeError('INVALID_INPUT', `There are ${MAX_TOKENS} tokens already.`, {
          detail: 'Revoke one first.',
        });
      }
      const id = randomBytes(6).toString('hex');
      const secret = `fpt_${id}_${randomBytes(32).toString('hex')}`;
      const token = { id, ...identity, label, createdAt: new Date().toISOString(), revokedAt: null };
      return [{ tokens: [...kept, { ...token, sha256: hashOf(secret) }] }, { token, secret }];
    });
  }

  revoke(token: StoredToken): Promise<StoredToken> {
    const revokedAt = token.revokedAt ?? new Date().toISOString();
    return this.change(token.tenant, ({ tokens }) => [
      { tokens: tokens.map((other) => (other.id === token.id ? { ...other, revokedAt } : other)) },
      { ...token, revokedAt },
    ]);
  }

  private change<Value>(tenant: string, work: (saved: Saved) => [Partial<Saved>, Value]): Promise<Value> {
    return this.queue(async () => {
      this.requireSound();
      const [changes, value] = work(this.saved);
      const saved = { ...this.saved, ...changes };
      await writeFileAtomic(this.file, `${JSON.stringify(saved, null, 2)}\n`, { mode: 0o600 });
      this.saved = saved;
      this.emit('changed', tenant);
      return value;
    });
  }
}

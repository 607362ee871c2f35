import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import type { PolicyOverview } from '@shared/api/policy';
import type { Caller } from '@shared/domain/caller';
import { builtInPolicy, type Policy } from '@shared/domain/policy';
import { hasCode } from '@shared/errors';
import { tenantFolder } from '@shared/node/tenant-folders';
import { brokenPolicy, parseFragment, tighten } from './fragment';

/** It is parsed for every decision. */
const MAX_POLICY_BYTES = 100_000;

async function readLayer(file: string): Promise<string | undefined> {
  try {
    if ((await stat(file)).size > MAX_POLICY_BYTES) throw new Error(`it is larger than ${MAX_POLICY_BYTES} bytes`);
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    const isOtherEncoding = hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA');
    throw brokenPolicy(file, isOtherEncoding ? 'it is not saved as UTF-8' : (error as Error).message);
  }
}

/** Reads the layers afresh each time, so that a change holds from a running task's next call. */
export class Policies {
  /** Each tenant's setting of this name, so that no decision waits for the database. */
  readonly sensitivePatterns = new Map<string, string[]>();

  constructor(private readonly dataFolder: string) {}

  /** What hides files from a tenant's tasks whatever the layers say, and also while one is broken. */
  baseline(tenant: string): Policy {
    const sensitivePaths = this.sensitivePatterns.get(tenant) ?? [];
    return sensitivePaths.length > 0 ? { ...builtInPolicy, sensitivePaths } : builtInPolicy;
  }

  /** Rejects if a layer is broken. */
  async resolve(caller: Caller): Promise<Policy> {
    return { ...this.baseline(caller.identity.tenant), ...(await this.describe(caller)).policy };
  }

  async describe({ identity, policy: variable }: Caller): Promise<Pick<PolicyOverview, 'policy' | 'layers'>> {
    const common = path.join(this.dataFolder, 'policy.json');
    const own = path.join(tenantFolder(this.dataFolder, 'tenants', identity.tenant), 'policy.json');
    const layers = [
      { name: 'dataFolder', source: common, text: await readLayer(common) },
      { name: 'tenant', source: own, text: await readLayer(own) },
      { name: 'environment', source: 'FORGEPILOT_POLICY', text: variable },
    ] as const;
    const fragments = layers.flatMap(({ source, text }) => (text === undefined ? [] : parseFragment(source, text)));
    return {
      policy: fragments.reduce<Policy>(tighten, builtInPolicy),
      layers: layers.map(({ name, source, text }) => ({ name, source, present: text !== undefined })),
    };
  }
}

import { hash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { ErasePreview } from '@shared/api/data';
import type { Caller } from '@shared/domain/caller';
import { archiveKinds, ERASE_WORD } from '@shared/domain/data-terms';
import { defaultSettings } from '@shared/domain/settings';
import { ForgeError } from '@shared/errors';
import { LessThan } from 'typeorm';
import type { ApiServices } from '../api/context';
import { isEvaluating, removeEvaluation } from '../evaluation/runs';
import { forgetMcp } from '../mcp/manage';
import { keychain } from '../models/keychain';
import { accountsOf } from '../models/profile-secrets';
import { deleteRawRequests } from '../models/raw-requests';
import { keychainAccountsOf, readSetup } from '../notify/saved';
import { today } from '../policy/spending';
import { removeSkills } from '../skills/installing';
import { readWebSetup, webAccounts } from '../web/saved';
import { forgetPlugins } from '../plugins/manage';
import { asDataJob, MAX_LISTED_TASKS, nameTask } from './job';
import { findLinkedTasks } from './linked';
import { archiveFile, backupFiles } from './places';
import { purgeProject, removeLeftovers, requireAtRest } from './purge';
import { findUnrecovered } from './unrecovered';

export async function previewErase({ store, dataFolder }: ApiServices, { identity }: Caller): Promise<ErasePreview> {
  const keepsBackups = await store.isShared(identity.tenant);
  return store.transact(identity.tenant, async (tables) => {
    const projects = new Map((await tables.projects.find()).map((project) => [project.id, project]));
    const unrecovered = await findUnrecovered(tables, dataFolder);
    return {
      projects: projects.size,
      tasks: await tables.tasks.count({}),
      profiles: await tables.modelProfiles.count({}),
      unrecovered: {
        total: unrecovered.length,
        tasks: unrecovered.slice(0, MAX_LISTED_TASKS).map((row) => nameTask(row, projects.get(row.projectId))),
      },
      unrecoveredDigest: hash(
        'sha256',
        unrecovered
          .map(({ id }) => id)
          .sort()
          .join(),
      ),
      keepsAudit: identity.role !== 'admin',
      keepsBackups,
    };
  });
}

/** Before anything is deleted, so that a refusal loses nothing. */
function requireAllAtRest({ store }: ApiServices, tenant: string): Promise<void> {
  return store.transact(tenant, async (tables) => {
    for (const { id } of await tables.projects.find()) (await findLinkedTasks(tables, id)).forEach(requireAtRest);
    const begun = await tables.evaluations.find({ status: 'running' });
    if (begun.some(({ id }) => isEvaluating(tenant, id)))
      throw new ForgeError('INVALID_TASK_STATE', 'An evaluation is running.', { detail: 'Cancel it first.' });
  });
}

async function forgetKeys(accounts: string[]): Promise<string[]> {
  const outcomes = await Promise.allSettled(accounts.map((account) => keychain.remove(account)));
  const left = accounts.filter((_account, at) => outcomes[at]?.status === 'rejected');
  return left.length > 0 ? [`The keychain is locked or absent, so it keeps ForgePilot's ${left.join(', ')}.`] : [];
}

/** The daily copies of the database, and those that were found damaged. */
async function databaseCopies(dataFolder: string): Promise<string[]> {
  const damaged = path.join(dataFolder, 'damaged');
  const names = (await readdir(damaged).catch(() => [])).filter((name) => /^\d{4}-\d\d-\d\dT[\d.-]+Z$/.test(name));
  const notice = names.length > 0 ? [path.join(dataFolder, 'restoration.json')] : [];
  return [...(await backupFiles(dataFolder)), ...names.map((name) => path.join(damaged, name)), ...notice];
}

interface Consent {
  confirmation: string;
  discards: number;
  unrecoveredDigest?: string;
}

function requireConsent(
  { unrecovered, unrecoveredDigest: digest }: ErasePreview,
  { confirmation, discards, unrecoveredDigest: seen = digest }: Consent,
): void {
  if (confirmation.normalize('NFKC').trim().toUpperCase() !== ERASE_WORD)
    throw new ForgeError('INVALID_INPUT', 'Nothing was deleted.', { detail: `Type ${ERASE_WORD} to confirm.` });
  if (unrecovered.total === 0 || (unrecovered.total <= discards && seen === digest)) return;
  throw new ForgeError('APPROVAL_REQUIRED', `Unrecovered work would be lost, in ${unrecovered.total} of the tasks.`, {
    detail: 'Nothing was deleted. Apply or discard those tasks, or look at them again and agree to lose them.',
    recoverable: true,
    context: { taskIds: unrecovered.tasks.map(({ id }) => id) },
  });
}

/** Deletes all that is kept for the caller's tenant. If it is cut short, doing it again deletes the rest. */
export function eraseEverything(
  services: ApiServices,
  caller: Caller,
  consent: Consent,
): Promise<{ warnings: string[] }> {
  const { store, supervisor, dataFolder, audit, policies, engine, terminals } = services;
  const { tenant } = caller.identity;
  return asDataJob(tenant, async (job) => {
    const preview = await previewErase(services, caller);
    requireConsent(preview, consent);
    await requireAllAtRest(services, tenant);

    for (const { id } of await store.transact(tenant, ({ evaluations }) => evaluations.find()))
      await removeEvaluation({ ...services, caller, tenant }, id);
    const projects = await store.transact(tenant, (tables) => tables.projects.find());
    const warnings = await removeLeftovers(services, caller);
    job.total = projects.length + 1;
    for (const { id } of projects) {
      warnings.push(...(await purgeProject(services, caller, id)));
      job.done++;
    }

    await terminals.remove({ tenant });
    await forgetPlugins(services, tenant);
    await forgetMcp(services, tenant);
    await removeSkills(services, tenant);
    const profiles = await store.transact(tenant, ({ modelProfiles }) => modelProfiles.find());
    const web = await store.transact(tenant, readWebSetup);
    const { channels } = await store.transact(tenant, readSetup);
    const accounts = [...profiles.flatMap(accountsOf), ...webAccounts(web), ...channels.flatMap(keychainAccountsOf)];
    warnings.push(...(await forgetKeys(accounts)));
    // Deleting refunds nothing: a budget keeps its day, and a shared server's owner keeps what its tenants have cost.
    const hasBudget = (await policies.resolve(caller)).tenantDailyBudgetUsd !== null;
    const keepsSpending = preview.keepsAudit || caller.tokenId !== undefined;
    await store.transact(tenant, async (tables) => {
      for (const table of [tables.modelProfiles, tables.modelRequests, tables.modelUsage, tables.settings])
        await table.delete({});
      for (const table of [tables.deliveries, tables.inboundReceipts]) await table.delete({});
      if (!keepsSpending) await tables.spending.delete(hasBudget ? { day: LessThan(today()) } : {});
    });
    policies.sensitivePatterns.delete(tenant);
    engine.queue.setTenantLimit(tenant, defaultSettings.maxRunningTasks);

    await deleteRawRequests(dataFolder, tenant);
    const archives = archiveKinds.flatMap((kind) =>
      ['', '.partial'].map((end) => archiveFile(dataFolder, tenant, kind) + end),
    );
    const copies = preview.keepsBackups ? [] : await databaseCopies(dataFolder);
    await supervisor.exec(null).call('removePaths', { paths: [...archives, ...copies] });
    // With other tenants' rows in it, rewriting the database would hold up their work.
    if (!preview.keepsBackups) await store.compact();
    if (!preview.keepsAudit) {
      await audit.erase(tenant);
      const reason = 'All data was deleted, and with it the earlier records.';
      await audit.record(caller.identity, {
        runId: null,
        action: 'data.erase',
        resource: '',
        decision: 'allow',
        reason,
      });
    }
    return { warnings };
  });
}

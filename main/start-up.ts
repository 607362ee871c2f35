import { existsSync } from 'node:fs';
import { DEFAULT_SERVER_LIMIT } from '@shared/domain/queue-terms';
import type { ApiServices } from './api/context';
import { AuditLog } from './audit/log';
import { Dispatcher } from './groups/dispatcher';
import { watchTaskEnds } from './hooks/task-end';
import type { Host, StopOptions } from './host';
import { Landings } from './landing/landings';
import { recoverLandings } from './landing/recovery';
import type { Log } from './logging';
import { Notifier } from './notify/notifier';
import { Policies } from './policy/policies';
import { Backlog } from './queue/backlog';
import { FairQueue } from './queue/fair-queue';
import { readServerLimit } from './queue/limit-file';
import { EmbeddingJobs } from './search/embedding-jobs';
import { databaseFile } from './store/database-file';
import { releaseReserveIfFull } from './store/reserve';
import { afterRestoration } from './store/restoration';
import { Store } from './store/store';
import { startUpkeep } from './store/upkeep';
import { ProcessRegister } from './supervisor/process-register';
import { Supervisor } from './supervisor/supervisor';
import { TaskActions } from './tasks/actions';
import type { TaskServices } from './tasks/context';
import { Engine } from './tasks/engine';
import { guardAgainstFullDisk } from './tasks/full-disk';
import { Ledger } from './tasks/ledger';
import { catchUpWithJournals, findQueued, interruptUnlessQueued, recoverTasks } from './tasks/recovery';
import { createWriteQueue } from './tasks/write-queue';
import { TenantRegistry } from './tenants/registry';
import { Terminals } from './terminals/terminals';

interface OpenServices {
  services: ApiServices;
  close: (options: StopOptions) => Promise<void>;
}

async function closeFoundations({ terminals, supervisor, store, audit }: TaskServices): Promise<void> {
  await terminals.close();
  await supervisor.close();
  await store.close();
  // The next broker must not find a record half written.
  await audit.drained();
}

async function openAndRecover(host: Host, dataFolder: string, log: Log, mayRetry = true): Promise<TaskServices> {
  const register = new ProcessRegister(dataFolder, log);
  // An old worker may still be finishing the apply that is about to be recovered.
  await register.endLeftovers();
  const store = await Store.open(dataFolder);
  const ledger = new Ledger(store, log);
  const supervisor = new Supervisor((entry) => host.forkWorker(entry), register, log);
  const services: TaskServices = {
    dataFolder,
    log,
    store,
    audit: new AuditLog(dataFolder, {
      redact: (text) => ledger.redactor.redact(text),
      onOutOfRoom: () => store.emit('outOfRoom'),
    }),
    policies: new Policies(dataFolder),
    tenants: await TenantRegistry.open(dataFolder),
    supervisor,
    terminals: new Terminals(dataFolder, supervisor, log),
    redactor: ledger.redactor,
    embeddings: new EmbeddingJobs(),
    ledger,
    userFileWrites: createWriteQueue(),
  };
  ledger.redactor.isShared = (tenant) => services.tenants.isReadByTokens(tenant);
  try {
    for (const [tenant, patterns] of await store.settingByTenant<string[]>('sensitivePatterns'))
      services.policies.sensitivePatterns.set(tenant, patterns);
    await afterRestoration(dataFolder, () => catchUpWithJournals(services));
    await recoverLandings(services);
    await recoverTasks(services);
    return services;
  } catch (error) {
    await closeFoundations(services);
    if (store.awaitsRestoration && mayRetry) return openAndRecover(host, dataFolder, log, false);
    throw error;
  }
}

/** Opens all that the API stands on, and first puts right what the last broker left behind. */
export async function openServices(host: Host, dataFolder: string, log: Log): Promise<OpenServices> {
  await releaseReserveIfFull(dataFolder);
  const isNew = !existsSync(databaseFile(dataFolder));
  const foundations = await openAndRecover(host, dataFolder, log);
  // `queue.status` tells of a limit that cannot be read, which must not keep the broker from starting.
  const limit = await readServerLimit(dataFolder).catch(() => DEFAULT_SERVER_LIMIT);
  const backlog = await findQueued(foundations);
  const engine = new Engine(foundations, new FairQueue(limit));
  const actions = new TaskActions(foundations, engine);
  const drivers = { ...foundations, engine, actions, landings: new Landings(foundations, engine, actions) };
  const notifier = new Notifier(foundations, (ref) => engine.callerOf(ref));
  foundations.ledger.outbox.reader = notifier;
  const services = { ...drivers, notifier, groups: new Dispatcher(drivers), backlog: new Backlog(drivers, backlog) };
  const stopUpkeep = startUpkeep(services, { isNew });
  const stopGuard = guardAgainstFullDisk(services);
  const stopTaskEndHooks = watchTaskEnds(foundations, engine, actions);

  async function close(options: StopOptions): Promise<void> {
    services.embeddings.close();
    engine.queue.close();
    try {
      await services.backlog.close();
      await stopTaskEndHooks();
      await services.groups.close();
      // An apply under way is never cut short.
      await services.landings.close();
      await actions.drained();
      for (const ref of await engine.haltAll(options)) await interruptUnlessQueued(services, ref);
      if (options.byUser) await services.backlog.holdAll();
    } finally {
      await Promise.all([stopGuard(), stopUpkeep(), notifier.close()]);
      await closeFoundations(services);
    }
  }
  return { services, close };
}

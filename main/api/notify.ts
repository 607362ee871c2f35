import type { NotifyChannel } from '@shared/domain/notify';
import { INBOUND_PATH, MAIN_WEBHOOK } from '@shared/domain/notify-terms';
import { presentDelivery } from '../notify/deliveries';
import { channelNamed, readSetup, type SavedChannel, type SavedSecret, sends } from '../notify/saved';
import { removeChannel, saveChannel, setAllowlist } from '../notify/setup';
import { isOffline } from '../settings';
import type { Tables } from '../store/store';
import { hasServersAccount } from '../tenants/reach';
import type { HandlerFactory } from './context';

const DEFAULT_DELIVERIES = 20;

export const notifyHandlers: HandlerFactory<'notify'> = (services, caller) => {
  const { store, notifier } = services;
  const { tenant } = caller.identity;

  function placeOf(secret: SavedSecret): NotifyChannel['secret'] {
    if (!('variable' in secret)) return { variable: null, isMissing: false, isSealed: 'sealed' in secret };
    const { variable } = secret;
    return { variable, isMissing: !notifier.environments.variable(tenant, variable), isSealed: false };
  }

  async function present({ deliveries, projects }: Tables, channel: SavedChannel): Promise<NotifyChannel> {
    const pending = await deliveries.count({ channel: channel.name, state: 'pending' });
    const secret = placeOf(channel.secret);
    if (sends(channel)) return { ...channel, secret, pending, url: channel.url.replace(/[?#].*/, '') };
    const projectName = (await projects.first({ id: channel.projectId }))?.name ?? null;
    const common = { secret, pending, projectName, url: `${INBOUND_PATH}/${tenant}/${channel.name}` };
    return channel.kind === 'inbound'
      ? { ...channel, ...common }
      : { ...channel, ...common, aesKey: placeOf(channel.aesKey) };
  }

  async function save(draft: Parameters<typeof saveChannel>[2]): Promise<NotifyChannel> {
    const channel = await saveChannel(services, caller, draft);
    notifier.wake(tenant, channel.name);
    return store.transact(tenant, (tables) => present(tables, channel));
  }

  const mainWebhook = (): Promise<{ url: string | null; webhook: NotifyChannel | null }> =>
    store.transact(tenant, async (tables) => {
      const { channels } = await readSetup(tables);
      const saved = channels.find(({ name, kind }) => name === MAIN_WEBHOOK && kind === 'webhook');
      const webhook = saved ? await present(tables, saved) : null;
      return { url: webhook?.url ?? null, webhook };
    });

  return {
    'notify.status': async () => {
      const offline = await isOffline(store, caller);
      return store.transact(tenant, async (tables) => {
        const { channels: saved, allowlist } = await readSetup(tables);
        const channels = await Promise.all(saved.map((channel) => present(tables, channel)));
        return { channels, allowlist, offline, isOwner: hasServersAccount(caller) };
      });
    },
    'notify.save': save,
    'notify.remove': ({ name }) => removeChannel(services, tenant, name).then(() => null),
    'notify.test': ({ name }) => notifier.test(caller, name),
    'notify.deliveries': ({ name, limit = DEFAULT_DELIVERIES }) =>
      store.transact(tenant, async (tables) => {
        const where = name === undefined ? {} : { channel: channelNamed(await readSetup(tables), name).name };
        const rows = await tables.deliveries.find(where, { order: { number: 'DESC' }, take: limit });
        return { deliveries: rows.map(presentDelivery) };
      }),
    'notify.setAllowlist': ({ hosts }) => setAllowlist(services, caller, hosts).then(() => null),
    'notify.webhook': mainWebhook,
    'notify.setWebhook': async ({ url, ...secret }) => {
      if (url !== null) await save({ name: MAIN_WEBHOOK, kind: 'webhook', url, ...secret });
      else if ((await mainWebhook()).webhook) await removeChannel(services, tenant, MAIN_WEBHOOK);
      return mainWebhook();
    },
  };
};

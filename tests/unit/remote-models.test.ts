import { expect, onTestFinished, test } from 'vitest';
import { recordDeparture } from '../../main/audit/departures';
import { updateSettings } from '../../main/settings';
import { Store } from '../../main/store/store';
import { tempFolder } from '../support/project';

test('a refused model is refused for every kind of request, on record, and nothing else is', async () => {
  const store = await Store.open(tempFolder(onTestFinished));
  onTestFinished(() => store.close());
  await store.transact('default', (tables) => updateSettings(tables, { remoteModels: 'refuse' }));
  const decisions: string[] = [];
  const audit = { record: async (_identity, { decision }) => void decisions.push(decision) };
  // It is only announced here. Sending is the worker's part.
  const announce = (action: string, local: boolean) =>
    recordDeparture(
      { store, audit },
      { caller: { identity: { tenant: 'default' }, offline: false }, action },
      { url: 'https://models.example/v1', local, bytes: 0, files: [] },
    );

  for (const kind of ['model', 'modelTest', 'modelList', 'embedding'])
    await expect(announce(`request.${kind}`, false)).rejects.toThrow('nothing was sent to models.example');
  await announce('request.model', true);
  await announce('request.repository', false);
  expect(decisions).toEqual(['deny', 'deny', 'deny', 'deny', 'allow', 'allow']);
});

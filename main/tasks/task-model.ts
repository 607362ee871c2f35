import { ForgeError } from '@shared/errors';
import type { ModelConnection } from '@shared/workers/agent';
import { activeModel, environmentNamesModel } from '../models/connection';
import { findPrices } from '../policy/spending';
import { type TaskRun, unlessStopped } from './context';

/** The model for a task's next turn: the caller's, unless that would send its code somewhere new without a word. */
export async function chooseModel(run: TaskRun): Promise<ModelConnection> {
  const { ledger, store, ref, caller } = run;
  const { model: former, options } = await ledger.row(ref);
  if (former.scripted) return { provider: 'scripted' };

  // A locked keychain waits for its password.
  const model = await unlessStopped(run, activeModel(store, caller, options.profile));
  ledger.redactor.remember(model.apiKey);
  const fromEnvironment = options.profile === undefined && environmentNamesModel(caller);
  if (!fromEnvironment && former.environmentServer && former.environmentServer !== model.baseUrl) {
    const message = `This task used ${former.name} at ${former.environmentServer}, from variables that are no longer set.`;
    throw new ForgeError('MODEL_UNAVAILABLE', message, {
      detail: `Resume with them set. Resuming without them goes on with ${model.model} at ${model.baseUrl}.`,
      recoverable: true,
    });
  }
  await ledger.change(ref, async ({ row, tables }) => {
    const prices = await findPrices(tables, model);
    row.model = {
      name: model.model,
      provider: model.provider,
      scripted: false,
      environmentServer: fromEnvironment ? model.baseUrl : null,
      prices,
    };
  });
  return model;
}

import { Argument, type Command, Option } from 'commander';
import { type ModelDuty, modelDuties, routingStrategies, type RoutingStrategy } from '@shared/domain/model-terms';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { printToStderr } from '../terminal/output';
import { dim, lines, paragraphs } from '../terminal/text';
import { debugWarning, describeCandidates, describeRawRequests, describeRoutes } from '../views/models';
import { describeModelTotals } from '../views/usage';
import { wholeNumber } from './options';

interface RouteOptions {
  by?: RoutingStrategy;
  fallback?: boolean;
  allowRemote?: boolean;
  tag?: string | false;
}

async function showRoutes(invocation: Invocation): Promise<void> {
  const routes = await (await invocation.broker()).call('models.routes', {});
  invocation.report(routes, () => describeRoutes(routes));
}

async function assign(
  invocation: Invocation,
  duty: ModelDuty,
  name: string | undefined,
  { clear }: { clear?: boolean },
): Promise<void> {
  if ((name === undefined) !== Boolean(clear))
    throw new UsageError('Name a saved model, or give --clear.', '"forgepilot models route" shows what is assigned.');
  await (await invocation.broker()).call('models.assign', { duty, name: name ?? null });
  await showRoutes(invocation);
}

async function route(invocation: Invocation, options: RouteOptions): Promise<void> {
  const { by: strategy, fallback, allowRemote, tag } = options;
  const changes = { strategy, fallback, allowRemote, tag: tag === false ? null : tag };
  if (Object.values(changes).some((value) => value !== undefined))
    await (await invocation.broker()).call('models.setRouting', changes);
  await showRoutes(invocation);
}

async function stats(invocation: Invocation, { days }: { days?: number }): Promise<void> {
  const broker = await invocation.broker();
  const summary = await broker.call('usage.summary', { days });
  const { candidates } = await broker.call('models.routes', {});
  invocation.report({ models: summary.models, candidates }, () =>
    paragraphs(
      describeModelTotals(summary),
      candidates.length > 0 &&
        lines(dim('What the router goes by, from the latest requests:'), describeCandidates(candidates)),
      debugWarning(summary.debug),
    ),
  );
}

async function debug(
  invocation: Invocation,
  state: 'on' | 'off' | undefined,
  options: { delete?: boolean },
): Promise<void> {
  const broker = await invocation.broker();
  if (state) await broker.call('models.setDebug', { on: state === 'on' });
  const raw = await broker.call(options.delete ? 'models.deleteRawRequests' : 'models.rawRequests', {});
  if (invocation.json && raw.debug) printToStderr(lines(debugWarning(true)));
  invocation.report(raw, () => describeRawRequests(raw));
}

export function addModelRoutingCommands(models: Command): void {
  models
    .command('assign')
    .description('give a role its own model')
    .addArgument(new Argument('<role>').choices(modelDuties))
    .argument('[name]', 'a saved model')
    .option('--clear', 'leave the role to the default or the router again')
    .action(action(assign));
  models
    .command('route')
    .description('show which model each role gets and why, or change how that is chosen')
    .addOption(new Option('--by <strategy>', 'for roles with no model of their own').choices(routingStrategies))
    .option('--fallback', 'go on with another saved model when one fails (default: with the router)')
    .option('--no-fallback', 'fail instead')
    .option('--allow-remote', 'let a remote model replace a local one, which sends it your code')
    .option('--no-allow-remote', 'never do that (the default)')
    .option('--tag <tag>', 'consider only models with this tag')
    .option('--no-tag', 'consider all')
    .action(action(route));
  models
    .command('stats')
    .description("show each model's requests, failures, time, tokens and cost")
    .option('--days <n>', 'how far back (default: 30)', wholeNumber(366))
    .action(action(stats));
  models
    .command('debug')
    .description('keep the body of each request on disk, with the code in it')
    .addArgument(new Argument('[state]').choices(['on', 'off']))
    .option('--delete', 'delete those that were kept')
    .action(action(debug));
}

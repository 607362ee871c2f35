import path from 'node:path';
import type { SwebenchSource } from '@shared/domain/evaluation';
import type { Remote } from '@shared/rpc/peer';
import type { ExecEvaluationProtocol, Instance, ProjectSource } from '@shared/workers/exec-evaluation';
import { recordDeparture } from '../audit/departures';
import { findFolder } from '../projects/folders';
import { artifactFolder } from '../tasks/context';
import { invalid } from '../validation';
import type { Case, EvaluationRun, Skipped } from './context';
import type { NewCase } from './records';

/** Twice the whole test set. */
const MAX_INSTANCES = 5000;

const REQUEST =
  "Resolve the issue in this repository, by changing its source code. The project's dependencies are not " +
  'installed and there is no network, so its tests may not run.';

export async function checkSource(given: SwebenchSource): Promise<SwebenchSource> {
  const { instances, predictions, repositories, cloneFrom } = given;
  const relative = [instances, predictions].find((file) => !path.isAbsolute(file) || file.includes('\0'));
  if (relative) throw invalid(`"${relative}" is not a full path.`, 'Give the whole path of the file.');
  if (!repositories && !cloneFrom)
    throw invalid('Nothing says where the repositories are.', 'Name a folder of clones, or a server to fetch from.');
  const url = cloneFrom === undefined ? undefined : URL.parse(cloneFrom.trim());
  if (url === null || (url && (!/^https?:$/.test(url.protocol) || url.username || url.password || url.search)))
    throw invalid('The server is not a plain http or https address.', 'Give one such as https://github.com.');
  return {
    instances,
    predictions,
    ...(repositories && { repositories: await findFolder(repositories) }),
    ...(url && { cloneFrom: url.origin + url.pathname.replace(/\/+$/, '') }),
  };
}

export async function listInstanceCases(
  exec: Remote<ExecEvaluationProtocol>,
  { instances, predictions }: SwebenchSource,
  model: string,
  only: string[] = [],
): Promise<NewCase[]> {
  const all = new Set(await exec.call('listInstances', { file: instances }));
  const unknown = only.find((id) => !all.has(id));
  if (unknown !== undefined) throw invalid(`${instances} has no instance "${unknown}".`, 'Check its spelling.');
  const ids = [...(only.length > 0 ? new Set(only) : all)];
  if (ids.length > MAX_INSTANCES)
    throw invalid(`A run takes at most ${MAX_INSTANCES} instances, and these are ${ids.length}.`, 'Split the file.');
  const written = await exec.call('listPredictions', { file: predictions, model });
  const states = new Map(written.map(({ id, isEmpty }) => [id, isEmpty ? 'empty' : 'predicted'] as const));
  return ids.map((id) => {
    const state = states.get(id);
    return state ? { id, state, note: 'It was in the predictions file already.' } : { id };
  });
}

async function announceFetch(run: EvaluationRun, server: string, instance: Instance): Promise<ProjectSource | Skipped> {
  const { caller } = run;
  const url = new URL(`${server}/${instance.repository}.git`);
  // It brings the HTTP client with it, which the broker has no other use for.
  const { isLoopback, proxyHost } = await import('@shared/node/outbound');
  const local = isLoopback(url.hostname);
  const proxy = local ? {} : caller.proxy;
  const { offline } = await recordDeparture(
    run,
    { caller, runId: null, action: 'request.repository' },
    { url: url.href, local, proxy: proxyHost(url, proxy), bytes: 0, files: [], commandOutput: false },
  );
  if (offline && !local) return { skipped: `Offline mode allows no request to ${url.host}.` };
  return { from: url.href, commit: instance.commit, proxy };
}

export async function instanceCase(run: EvaluationRun, swebench: SwebenchSource, id: string): Promise<Case | Skipped> {
  const { exec, evaluation, dataFolder } = run;
  const { instances, predictions, repositories, cloneFrom } = swebench;
  const instance = await exec.call('readInstance', { file: instances, id });
  const { repository, commit, statement } = instance;
  const clone = repositories && (await exec.call('findClone', { folder: repositories, repository }));
  const source = clone ? { from: clone, commit } : cloneFrom && (await announceFetch(run, cloneFrom, instance));
  if (!source) return { skipped: `${repositories} holds no clone of ${repository}.` };
  if ('skipped' in source) return source;
  return {
    title: `SWE-bench: ${id}`,
    folderName: path.posix.basename(repository),
    source,
    goal: REQUEST,
    issue: statement,
    checks: [],
    // A clone holds the commit that fixed the issue.
    closedPaths: [instances, predictions, ...(clone ? [clone] : [])],
    async conclude({ row }, patch) {
      const patchFile = patch && path.join(artifactFolder(dataFolder, { tenant: run.tenant, id: row.id }), patch);
      await exec.call('writePrediction', { file: predictions, model: evaluation.model, id, patchFile });
      return { state: patch ? 'predicted' : 'empty', note: null, testOutput: null };
    },
  };
}

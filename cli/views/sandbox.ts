import type { SandboxStatus } from '@shared/domain/sandbox';
import { explainProblem } from '@shared/domain/sandbox-problems';
import type { Broker } from '@shared/node/broker-client';
import { lines, oneLine, yellow } from '../terminal/text';

const UNCONFINED = 'Commands will run unconfined, with all your files, credentials and network.';

function describeNetwork({ offline, allowedDomains }: SandboxStatus): string {
  if (offline) return 'They have no network.';
  const domains = allowedDomains.length > 0 ? `${oneLine(allowedDomains.join(', '))} and for ` : '';
  return `They have no network, except for ${domains}installs and other uses that you approve.`;
}

/** What confines this project's commands, for the plan card. */
export async function describeSandbox(broker: Broker, projectId: string): Promise<string> {
  const status = await broker.call('sandbox.status', { projectId });
  const { level, mechanism, problem, image } = status;
  if (problem) {
    const { message, detail } = explainProblem(problem);
    return lines(yellow(level === 'container' ? 'No command can run.' : UNCONFINED), `${oneLine(message)} ${detail}`);
  }
  if (!mechanism) return yellow(`${UNCONFINED} The sandbox level is full-access.`);
  const place = level === 'container' ? `a ${mechanism} container of ${oneLine(image)}` : `a sandbox (${mechanism})`;
  const writes = level === 'read-only' ? 'only temporary files' : "only the task's files";
  return lines(`Commands run in ${place}: they write ${writes}, and cannot read credentials.`, describeNetwork(status));
}

import type { SandboxStatus } from '@shared/domain/sandbox';
import { explainProblem } from '@shared/domain/sandbox-problems';
import type { Broker } from '@shared/node/broker-client';
import { lines, oneLine, yellow } from '../terminal/text';
import { t } from '../terminal/words';

const UNCONFINED = 'Commands will run unconfined, with all your files, credentials and network.';

function describeNetwork({ offline, allowedDomains }: SandboxStatus): string {
  if (offline) return t`They have no network.`;
  const domains = allowedDomains.length > 0 ? t`${oneLine(allowedDomains.join(', '))} and for ` : '';
  return t`They have no network, except for ${domains}installs and other uses that you approve.`;
}

/** What confines this project's commands, for the plan card. */
export async function describeSandbox(broker: Broker, projectId: string): Promise<string> {
  const status = await broker.call('sandbox.status', { projectId });
  const { level, mechanism, problem, image } = status;
  if (problem) {
    const { message, detail } = explainProblem(problem);
    return lines(
      yellow(level === 'container' ? t`No command can run.` : t(UNCONFINED)),
      `${oneLine(t(message))} ${t(detail)}`,
    );
  }
  if (!mechanism) return yellow(t`${t(UNCONFINED)} The sandbox level is full-access.`);
  const place = level === 'container' ? t`a ${mechanism} container of ${oneLine(image)}` : t`a sandbox (${mechanism})`;
  const writes = level === 'read-only' ? t`only temporary files` : t`only the task's files`;
  return lines(
    t`Commands run in ${place}: they write ${writes}, and cannot read credentials.`,
    describeNetwork(status),
  );
}

import type { ProjectAccess } from '@shared/domain/access';
import type { Caller } from '@shared/domain/caller';
import { type Probe, probeContainers, probeSandbox } from '@shared/node/sandbox-probe';

export async function probeFor(
  { sandbox, containerImage }: ProjectAccess,
  { commandEnv }: Caller,
): Promise<Probe | { mechanism: null; problem: null }> {
  if (sandbox === 'full-access') return { mechanism: null, problem: null };
  return sandbox === 'container' ? probeContainers(containerImage, commandEnv.PATH) : probeSandbox(commandEnv.PATH);
}

import type { Landing } from '@shared/domain/landing';
import { isUnderWay } from '@shared/domain/landing-rules';
import type { Invocation } from '../invocation';
import { onInterrupt } from '../terminal/interrupt';
import { print } from '../terminal/output';
import { cyan, indent } from '../terminal/text';
import { describeLandingStatus, describeRun, runsOf } from '../views/landing';

/** Prints each step once, however often it is given the landing. */
function progressPrinter(): (landing: Landing) => void {
  const shown = new Set<string>();
  const show = (line: string, key = line): void => void (shown.has(key) || (shown.add(key), print(line)));
  return (landing) => {
    const status = `${cyan('●')} ${describeLandingStatus(landing)}`;
    if (landing.status === 'merging' || landing.status === 'checking') show(status);
    for (const run of runsOf(landing)) {
      if (run.state !== 'notRun') show(indent(describeRun(run)), JSON.stringify([run.command, run.state, run.output]));
    }
    if (landing.status === 'applying') show(status);
  };
}

/** Follows a landing until it stops by itself, or until Ctrl-C has cancelled its trial. */
export async function followLanding(invocation: Invocation, first: Landing): Promise<Landing> {
  const broker = await invocation.broker();
  const landingId = first.id;
  const printProgress = invocation.json ? () => {} : progressPrinter();
  let wake = (): void => {};
  invocation.subscriber = { landingChanged: () => wake() };
  void broker.closed.then(() => wake());
  // It is refused once the apply has begun, which is then followed to its end.
  const stopListening = onInterrupt(() => void broker.call('landing.cancel', { landingId }).catch(() => {}));
  try {
    printProgress(first);
    await broker.call('events.subscribe', { taskId: first.tasks[0]?.id });
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      const landing = await broker.call('landing.get', { landingId });
      printProgress(landing);
      if (!isUnderWay(landing)) return landing;
      await changed;
    }
  } finally {
    stopListening();
  }
}

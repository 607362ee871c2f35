import type { MatchPage } from '@shared/domain/search';
import { ForgeError, toErrorData } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { type ExitCode, exitCodes } from './exit-codes';
import { onInterrupt } from './terminal/interrupt';
import { pipeBytes, printToStderr, renderFor } from './terminal/output';
import { dim, escapeControls } from './terminal/text';
import { describeMatch } from './views/search';

/** The next page is on its way while one is printed. A reader who stops early ends the search. */
async function* pagesFrom(broker: Broker, first: MatchPage): AsyncGenerator<MatchPage> {
  let page = first;
  const interruption = new AbortController();
  const stopListening = onInterrupt(() => interruption.abort(new ForgeError('CANCELLED', 'The search was stopped.')));
  try {
    while (page.next !== null) {
      const coming = broker.call('search.more', { cursor: page.next });
      coming.catch(() => {});
      yield page;
      page = await coming;
      interruption.signal.throwIfAborted();
    }
    yield page;
  } finally {
    stopListening();
    if (page.next !== null) await broker.call('search.cancel', { cursor: page.next }).catch(() => {});
  }
}

/** All matches may be too many to hold, so the one JSON value is written in pieces, and a late error goes inside it. */
export async function printMatchesAsJson(broker: Broker, first: MatchPage): Promise<ExitCode> {
  const members = (value: object): string => escapeControls(JSON.stringify(value)).slice(1, -1);
  let ending: object = {};
  async function* chunks(): AsyncGenerator<Buffer> {
    let [opening, comma] = ['{"matches":[', ''];
    try {
      for await (const { matches, truncated } of pagesFrom(broker, first)) {
        ending = { truncated };
        if (matches.length === 0) continue;
        yield Buffer.from(opening + comma + members(matches));
        [opening, comma] = ['', ','];
      }
    } catch (error) {
      ending = { truncated: true, error: toErrorData(error) };
    }
    yield Buffer.from(`${opening}],${members(ending)}}\n`);
  }
  await pipeBytes(chunks());
  return 'error' in ending ? exitCodes.error : exitCodes.done;
}

/** Standard output gets matches alone, so that they can be counted or piped on. */
export async function printMatches(broker: Broker, first: MatchPage): Promise<void> {
  async function* chunks(): AsyncGenerator<Buffer> {
    let shown = 0;
    for await (const { matches, truncated } of pagesFrom(broker, first)) {
      shown += matches.length;
      yield Buffer.from(renderFor(process.stdout, matches.map((match) => `${describeMatch(match)}\n`).join('')));
      if (truncated) printToStderr(dim(`These are the first ${shown}. Add --limit 0 for all.`));
    }
    if (shown === 0) printToStderr(dim('No line matches.'));
  }
  await pipeBytes(chunks());
}

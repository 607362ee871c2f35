import type { ChainReport } from '@shared/domain/audit';
import type { Snapshot } from './chain';
import { linesForwards } from './files';
import { fromLine, isSealed, origin } from './record';

export async function verifyChain(tenant: string, { segments, head }: Snapshot): Promise<ChainReport> {
  let sound = origin;
  const report = (problem: ChainReport['problem']): ChainReport => ({
    ok: problem === null,
    brokenAt: problem && sound.seq + 1,
    problem,
    records: sound.seq,
    hash: sound.hash,
  });

  for await (const line of linesForwards(segments)) {
    const record = fromLine(line);
    if (!record || !isSealed(record, line) || record.tenant !== tenant) return report('changed');
    if (record.seq !== sound.seq + 1) return report('misplaced');
    if (record.prevHash !== sound.hash) return report('unlinked');
    if (head && record.seq >= head.seq && record.hash !== head.hash) return report('headDiffers');
    sound = record;
  }
  if (!head) return report('headMissing');
  return report(sound.seq < head.seq ? 'truncated' : null);
}

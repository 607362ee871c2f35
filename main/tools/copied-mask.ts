import { MASK } from '@shared/domain/sensitive-files';
import { ForgeError } from '@shared/errors';
import type { TaskRun } from '../tasks/context';

function masksIn(text: unknown, line = /^.*/gm): number {
  return typeof text === 'string' ? (text.match(line) ?? []).join('\n').split(MASK).length - 1 : 0;
}

/**
 * A model that writes a file again from what it read would put the mask where the real text was. A mask in the old text
 * needs no guard: it matches only where the file itself has that word.
 */
export async function refuseCopiedMask({ store, ref }: TaskRun, args: Record<string, unknown>): Promise<void> {
  const added = masksIn(args.content) + masksIn(args.newText) + masksIn(args.patch, /^\+.*/gm);
  if (added <= masksIn(args.oldText) + masksIn(args.patch, /^-.*/gm)) return;
  const rows = await store.transact(ref.tenant, ({ messages }) => messages.find({ taskId: ref.id }));
  if (!rows.some(({ content }) => content.kind !== 'assistant' && content.masked)) return;
  throw new ForgeError(
    'INVALID_INPUT',
    `The new text holds ${MASK}, which stands for a secret that you were not shown.`,
    {
      detail: 'Nothing was changed. Edit around that text, or use restore_file if you have removed it.',
    },
  );
}

import path from 'node:path';
import type { Part } from '@shared/domain/conversation';
import type { Handlers } from '@shared/rpc/peer';
import type { ContextHostProtocol } from '@shared/workers/agent-context';
import { In } from 'typeorm';
import type { ToolCallRow } from '../store/rows';
import { type TaskRun, workspaceRoot } from '../tasks/context';
import type { Turn } from '../tasks/turn-kind';
import { validateCall } from '../tools/admission';
import { compact } from './compaction';
import { foldersOf, readInstructions } from './instructions';
import { pendingChoices } from './pending';
import { readPick } from './sources';

/** Looking at a folder's names is not yet working there. */
function filesOf(call: ToolCallRow): string[] {
  if (call.name === 'list_directory') return [];
  try {
    const { tool, args } = validateCall(call);
    return tool.effects(args).flatMap((effect) => ('path' in effect ? effect.path : []));
  } catch {
    return [];
  }
}

export function contextHost(run: TaskRun, turn: Turn): Handlers<ContextHostProtocol> {
  const { store, ledger, ref } = run;
  const seenFolders = new Set<string>();

  async function instructionsFor(files: string[], known: string[]): Promise<Part[]> {
    const isNew = (folder: string): boolean => !seenFolders.has(folder);
    const given = foldersOf(files).filter(isNew);
    if (given.length === 0) return [];
    for (const folder of given) seenFolders.add(folder);
    const record = await ledger.read(ref);
    const root = workspaceRoot(record);
    const folders = foldersOf(files.map((file) => path.relative(root, path.resolve(root, file))));
    // Those that a folder has given already tell that it has been looked at.
    const unread = folders.filter((folder) => !known.some((file) => path.posix.dirname(file) === folder));
    return unread.length > 0 ? readInstructions(run, record, unread) : [];
  }

  /** An added file may have changed since, and a later role reads it in another place. */
  async function readAgain(part: Part): Promise<Part> {
    const pick = { path: part.id, source: part.source, reason: part.reason, ranges: [] };
    return readPick(run, await ledger.read(ref), pick).then(
      (fresh) => ({ ...fresh, id: part.id }),
      () => ({ ...part, text: '[It can no longer be read.]', files: [] }),
    );
  }

  return {
    async refreshContext({ revision, instructions, callIds }) {
      const [{ choices, added }, calls] = await store.transact(
        ref.tenant,
        async (tables) =>
          [
            await pendingChoices(tables, ref.id, turn.role, revision),
            callIds.length > 0 ? await tables.toolCalls.find({ taskId: ref.id, id: In(callIds) }) : [],
          ] as const,
      );
      const parts = [
        ...(await Promise.all(added.map(({ part }) => readAgain(part)))),
        ...(await instructionsFor(calls.flatMap(filesOf), instructions)),
      ];
      if (!choices && parts.length === 0) return false;
      run.signal.throwIfAborted();
      await ledger.change(ref, (task) =>
        task.appendMessage(turn.thread, { kind: 'user', text: '', parts, ...(choices && { choices }) }),
      );
      return true;
    },

    compact: (plan) => compact(run, turn, plan).then(() => null),
  };
}

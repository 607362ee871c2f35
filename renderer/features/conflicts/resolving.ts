import { acceptanceUnder } from '@shared/domain/exclusions';
import type { Task } from '@shared/domain/task';
import { computed, reactive, type Ref, ref, shallowReactive } from 'vue';
import { type Action, useAction } from '../../ui/action';
import type { Resource } from '../../ui/resource';
import { readText } from '../connection/artifacts';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useTasks } from '../tasks/store';
import {
  conflictingPaths,
  type Draft,
  type DraftState,
  proposalOf,
  resolutionOf,
  stateOf,
  type Versions,
} from './drafts';

export interface Resolving {
  readonly files: { path: string; state: DraftState }[];
  chosen: string;
  /** Of the chosen file. */
  readonly versions: Resource<Versions>;
  readonly undecided: number;
  /** Whether the files that are being left out are all that was accepted. */
  readonly leavesNothing: boolean;
  readonly action: Action;
  decide(draft: Draft): void;
  /** For a chosen file whose versions cannot be loaded, as when a folder is in its place. */
  leaveOut(): void;
  apply(): Promise<void>;
  redo(): Promise<void>;
}

/** Takes the user from a refused apply to one that goes through, and then calls `done`. */
export function useResolving(task: () => Task, conflicts: string[], drafts: Ref<Draft[]>, done: () => void): Resolving {
  const tasks = useTasks();
  const { broker } = useConnection();
  const action = useAction();
  const taskId = task().id;
  const paths = ref(conflicts);
  const chosen = ref(conflicts[0] ?? '');
  const hashes = shallowReactive(new Map<string, string>());

  const versions = useFetched(async (): Promise<Versions> => {
    const path = chosen.value;
    const { currentHash, notShown, ...artifacts } = await broker.call('tasks.conflict', { taskId, path });
    const read = (side: keyof typeof artifacts): Promise<string | null> => readText(broker, taskId, artifacts[side]);
    const [base, current, proposed, merged] = await Promise.all([
      read('base'),
      read('current'),
      read('proposed'),
      read('merged'),
    ]);
    hashes.set(path, currentHash);
    return {
      path,
      base,
      current,
      proposed,
      merged,
      notShown,
      basis: { currentHash, proposal: proposalOf(task(), path) },
    };
  }, chosen);

  const files = computed(() =>
    paths.value.map((path) => {
      const draft = drafts.value.find((each) => each.path === path);
      const currentHash = hashes.get(path);
      return { path, draft, state: stateOf(draft, { currentHash, proposal: proposalOf(task(), path) }) };
    }),
  );
  const undecided = computed(() => files.value.filter(({ state }) => state === 'open' || state === 'outdated').length);
  const leftOut = computed(() => files.value.filter(({ state }) => state === 'leave').map(({ path }) => path));
  const exclusions = computed(() => ({ ...task().excluded, files: [...task().excluded.files, ...leftOut.value] }));
  const leavesNothing = computed(() =>
    task()
      .changes.map(acceptanceUnder(exclusions.value))
      .every((part) => part === 'rejected'),
  );

  function decide(draft: Draft): void {
    drafts.value = [...drafts.value.filter(({ path }) => path !== draft.path), draft];
  }

  function leaveOut(): void {
    decide({ ...drafts.value.find(({ path }) => path === chosen.value), path: chosen.value, choice: 'leave' });
  }

  async function write(): Promise<void> {
    const resolutions = files.value.flatMap(({ draft }) => (draft && resolutionOf(draft)) ?? []);
    let seen = task().sequence;
    if (leftOut.value.length > 0) {
      seen = (await tasks.call('tasks.choose', { taskId, excluded: exclusions.value })).sequence;
      if (leavesNothing.value) return;
      paths.value = resolutions.map(({ path }) => path);
      if (!paths.value.includes(chosen.value)) chosen.value = paths.value[0] ?? chosen.value;
    }
    await tasks.call('tasks.apply', { taskId, seen, resolutions });
  }

  /** Shows the files that have changed again, or that conflict only now. The drafts stay as they are. */
  async function catchUp(refused: string[]): Promise<void> {
    paths.value = [...new Set([...paths.value, ...refused])];
    for (const path of refused) {
      // A file that cannot be loaded is not as it was either. Choosing it shows why.
      const sides = await broker.call('tasks.conflict', { taskId, path }).catch(() => null);
      hashes.set(path, sides?.currentHash ?? '');
    }
  }

  async function apply(): Promise<void> {
    if (await action.run(write)) return done();
    const refusal = action.error;
    const refused = conflictingPaths(task(), refusal);
    if (refused.length === 0 || !(await action.run(() => catchUp(refused)))) return;
    const next = files.value.find(({ state }) => state === 'open' || state === 'outdated');
    // With nothing new to decide, only the broker's words can say what is in the way.
    if (!next) action.error = refusal;
    else if (next.path === chosen.value) await versions.reload();
    else chosen.value = next.path;
  }

  async function redo(): Promise<void> {
    if (await action.run(() => tasks.call('tasks.update', { taskId }))) done();
  }

  return reactive({ files, chosen, versions, undecided, leavesNothing, action, decide, leaveOut, apply, redo });
}

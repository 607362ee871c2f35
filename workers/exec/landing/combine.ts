import type { LandingConflict } from '@shared/domain/landing';
import type { ExecScope } from '@shared/workers/exec';
import type { LandingPart } from '@shared/workers/exec-landing';
import { fitEach } from '../apply/plan';
import { wantedSteps } from '../apply/selection';
import { pathsOf, type Step } from '../apply/step';
import { Overlay } from './overlay';

/** What one task would write if the tasks were applied one after another. */
interface Share {
  scope: ExecScope;
  steps: Step[];
}

interface Combination {
  shares: Share[];
  /** All shares as one change. */
  steps: Step[];
  conflicts: LandingConflict[];
}

function meet(one: string, other: string): boolean {
  return one === other || one.startsWith(`${other}/`) || other.startsWith(`${one}/`);
}

/** Says whose change is in the way of each step. A step that does not even fit the folder itself meets the user's. */
async function explain(scope: ExecScope, steps: Step[], earlier: Share[]): Promise<LandingConflict[]> {
  const withUser = new Set((await fitEach(scope, steps)).conflicts);
  return steps.flatMap((step) => {
    const paths = pathsOf([step]);
    const others = earlier.filter((share) =>
      pathsOf(share.steps).some((written) => paths.some((path) => meet(path, written))),
    );
    const otherTaskIds = withUser.has(step.to) ? [] : others.map((share) => share.scope.taskId);
    return paths.map((path) => ({ taskId: scope.taskId, path, otherTaskIds }));
  });
}

/** Merges each part with the files under `root` and the parts before it, and writes nothing. */
export async function combine(root: string, parts: LandingPart[]): Promise<Combination> {
  const overlay = new Overlay(root);
  const shares: Share[] = [];
  const conflicts: LandingConflict[] = [];
  for (const { scope, ...request } of parts) {
    const wanted = await wantedSteps(scope, request);
    const inRoot = { ...scope, projectPath: root };
    const outcome = await fitEach(inRoot, wanted, [], (file, leaving) => overlay.readPlace(file, leaving));
    const refused = new Set(outcome.conflicts);
    if (refused.size > 0)
      conflicts.push(...(await explain(inRoot, wanted, shares)).filter(({ path }) => refused.has(path)));
    overlay.add(outcome.fitted);
    shares.push({ scope, steps: outcome.fitted });
  }
  return { shares, steps: overlay.netSteps(), conflicts };
}

import { MAX_TITLE_LENGTH } from '@shared/domain/attachment-rules';
import { clipEnd } from '@shared/domain/clip';
import type { Layout, Part } from '@shared/domain/group';
import { MAX_PARTS } from '@shared/domain/group-rules';
import type { Grant, Plan, PlanVersion } from '@shared/domain/plan';
import { invalid } from '../validation';
import { commandsOf, findNeeds, type Need, type PlacedStep, placeSteps, spelt } from './step-order';

/** Every file is compared with every step on the broker's thread. */
const MAX_FILES = 500;

export interface Share extends Part {
  content: Plan;
}

/** Runs of consecutive steps, so that no two parts can need each other. */
function defaultLayout(steps: PlacedStep[], needs: Need[][]): Layout {
  const runs: PlacedStep[][] = [];
  for (const placed of steps) {
    const run = runs.at(-1);
    const written = run?.flatMap(({ files }) => files) ?? [];
    const needed = needs[placed.number - 1] ?? [];
    const addsNothing = !placed.barrier && placed.files.every((file) => written.includes(file));
    const testsRun =
      placed.step.kind === 'test' &&
      needed.length > 0 &&
      needed.every(({ step, reason }) => reason === 'command' || run?.some(({ number }) => number === step));
    if (run && (written.length === 0 || addsNothing || testsRun)) run.push(placed);
    else runs.push([placed]);
  }
  while (runs.length > MAX_PARTS) {
    const sizes = runs.slice(1).map((run, index) => run.length + (runs[index]?.length ?? 0));
    const at = sizes.indexOf(Math.min(...sizes));
    runs.splice(at, 2, runs.slice(at, at + 2).flat());
  }
  return runs.map((run) => ({ steps: run.map(({ number }) => number) }));
}

/** Gives the part of each step. */
function readLayout(layout: Layout, stepCount: number): Map<number, number> {
  const partOf = new Map<number, number>();
  for (const [index, { steps, after = [] }] of layout.entries()) {
    for (const step of steps) {
      if (step > stepCount)
        throw invalid(`The plan has no step ${step}.`, `Its steps are numbered from 1 to ${stepCount}.`);
      if (partOf.has(step)) throw invalid(`Step ${step} is named twice.`, 'Put each step in one part.');
      partOf.set(step, index + 1);
    }
    const later = after.find((part) => part > index);
    if (later) throw invalid(`Part ${index + 1} cannot wait for part ${later}.`, 'A part waits only for earlier ones.');
  }
  for (let step = 1; step <= stepCount; step++) {
    if (!partOf.has(step))
      throw invalid(`Step ${step} is in no part.`, 'Put each step in one part. To drop one, edit the plan first.');
  }
  return partOf;
}

/** Only ever a selection from what was approved. What is forbidden or refused stays so for every part. */
function shareOf(approved: Grant, steps: PlacedStep[]): Grant {
  const files = new Set(steps.flatMap((placed) => placed.files));
  const commands = new Set(commandsOf(steps.map(({ step }) => step)));
  return {
    ...approved,
    files: approved.files.filter((file) => files.has(file)),
    commands: approved.commands.filter((line) => commands.has(line)),
    highRisk: approved.highRisk.filter(({ action, subject }) => (action === 'command' ? commands : files).has(subject)),
  };
}

function contentOf(plan: Plan, steps: PlacedStep[], title: string): Plan {
  const files = new Set(steps.flatMap((placed) => placed.files));
  const own = (listed?: string[]): string[] | undefined =>
    listed?.filter((given) => spelt([given]).some((file) => files.has(file)));
  return {
    ...plan,
    goal: `${title}. This is one part of: ${plan.goal}`,
    steps: steps.map(({ step }) => step),
    filesToChange: own(plan.filesToChange),
    filesToCreate: own(plan.filesToCreate),
    filesToDelete: own(plan.filesToDelete),
  };
}

function titleOf(steps: PlacedStep[]): string {
  const writers = steps.filter(({ files }) => files.length > 0);
  const titles = (writers.length > 0 ? writers : steps).map(({ step }) => step.title.replace(/\s+/g, ' ').trim());
  return clipEnd(titles.join('; '), MAX_TITLE_LENGTH);
}

/** The same plan, checks and layout always give the same parts. `checks` are command lines. */
export function splitPlan({ content, grant }: PlanVersion, checks: string[], chosen?: Layout): Share[] {
  const listed = [content.filesToChange, content.filesToCreate, content.filesToDelete];
  if ([...listed, ...content.steps.map((step) => step.expectedFiles)].flat().length > MAX_FILES)
    throw invalid(`The plan names more than ${MAX_FILES} files.`, 'Ask for a plan that names them by patterns.');
  const steps = placeSteps(content, checks);
  const needs = findNeeds(steps);
  const layout = chosen ?? defaultLayout(steps, needs);
  const partOf = readLayout(layout, steps.length);

  return layout.map(({ after: asked = [] }, index): Share => {
    const number = index + 1;
    const own = steps.filter((placed) => partOf.get(placed.number) === number);
    const after = new Map<number, Part['after'][number]>();
    for (const placed of own) {
      for (const { step, reason, subject } of needs[placed.number - 1] ?? []) {
        const part = partOf.get(step) ?? number;
        if (part > number) {
          const message = `Step ${placed.number} needs step ${step} because of ${subject}, but that is in a later part.`;
          throw invalid(message, 'Put both in one part, or the earlier step in an earlier part.');
        }
        if (part < number && !after.has(part)) after.set(part, { part, reason, subject });
      }
    }
    for (const part of asked) if (!after.has(part)) after.set(part, { part, reason: 'chosen', subject: '' });
    const title = titleOf(own);
    return {
      number,
      title,
      steps: own.map((placed) => placed.number),
      after: [...after.values()].sort((one, other) => one.part - other.part),
      grant: shareOf(grant, own),
      content: contentOf(content, own, title),
    };
  });
}

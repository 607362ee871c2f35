import path from 'node:path';
import type { OrderReason } from '@shared/domain/group-rules';
import type { Plan, PlanStep } from '@shared/domain/plan';
import { fileMatcher, grantOf, plannedFiles } from '../gate/grant';

/** A step, with all that decides its place. Files and commands are spelt as a grant has them. */
export interface PlacedStep {
  number: number;
  step: PlanStep;
  files: string[];
  /** A command of its own that is no check. It may read or write any file. */
  barrier: string | null;
}

export interface Need {
  /** The number of the step that must come first. */
  step: number;
  reason: OrderReason;
  subject: string;
}

export const spelt = (files: string[] = []): string[] => plannedFiles({ goal: '', steps: [], filesToChange: files });

export function commandsOf(steps: PlanStep[]): string[] {
  const { commands, refused, highRisk } = grantOf({ goal: '', steps });
  return [...commands, ...refused, ...highRisk.flatMap(({ action, subject }) => (action === 'command' ? subject : []))];
}

function mentions({ title, description = '', expectedCommands }: PlanStep, file: string): boolean {
  const words = [title, description, ...expectedCommands].join(' ').split(/[\s"'`,;:]+/);
  const names = [file, path.posix.basename(file)].filter((name) => name === file || /^[^*?{]+\.\w+$/.test(name));
  return words.some((word) => names.includes(word.replace(/^\(?(\.\/)?|\)?\.?$/g, '')));
}

/** A file that only the plan's own lists name goes to the first step that covers or mentions it, or else to the last writer. */
export function placeSteps(plan: Plan, checks: string[]): PlacedStep[] {
  const placed = plan.steps.map((step, index): PlacedStep => {
    const commands = step.kind === 'command' ? commandsOf([step]) : [];
    return {
      number: index + 1,
      step,
      files: plannedFiles({ goal: '', steps: [step] }),
      barrier: commands.find((line) => !checks.includes(line)) ?? null,
    };
  });
  const matchers = placed.map(fileMatcher);
  const lastWriter = placed.findLast(({ files }) => files.length > 0) ?? placed.at(-1);
  const named = new Set(placed.flatMap(({ files }) => files));
  for (const file of new Set([plan.filesToChange, plan.filesToCreate, plan.filesToDelete].flatMap(spelt))) {
    if (named.has(file)) continue;
    const owner = placed.find((_, index) => matchers[index]?.(file)) ?? placed.find(({ step }) => mentions(step, file));
    (owner ?? lastWriter)?.files.push(file);
  }
  return placed;
}

/** A step's files in the form in which they are compared. Letter case is ignored, as some file systems do. */
class Reach {
  private readonly files: string[];
  private readonly matches: (file: string) => boolean;
  /** What each glob begins with. */
  private readonly stems: string[];

  constructor(files: string[]) {
    this.files = files.map((file) => file.toLowerCase());
    this.matches = fileMatcher({ files: this.files });
    this.stems = this.files.flatMap((file) => /^[^*?{]*(?=[*?{])/.exec(file) ?? []);
  }

  /** Two globs count as meeting wherever one's stem lies within the other's. */
  meets(given: string): boolean {
    const file = given.toLowerCase();
    const [stem] = /^[^*?{]*(?=[*?{])/.exec(file) ?? [];
    if (stem === undefined) return this.matches(file);
    return this.stems.some((own) => own.startsWith(stem) || stem.startsWith(own));
  }
}

/** For each step, the earlier ones that it needs. */
export function findNeeds(steps: PlacedStep[]): Need[][] {
  const reaches = steps.map(({ files }) => new Reach(files));
  const writesTests = ({ step, files }: PlacedStep): boolean => step.kind === 'test' && files.length > 0;

  function needOf(later: PlacedStep, earlier: PlacedStep): Omit<Need, 'step'> | null {
    const shared =
      later.files.find((file) => reaches[earlier.number - 1]?.meets(file)) ??
      earlier.files.find((file) => reaches[later.number - 1]?.meets(file));
    if (shared) return { reason: 'files', subject: shared };
    const mentioned = earlier.files.find((file) => mentions(later.step, file));
    if (mentioned) return { reason: 'mention', subject: mentioned };
    const command = earlier.barrier ?? (earlier.files.length > 0 ? later.barrier : null);
    if (command) return { reason: 'command', subject: command };
    const isUntested = !steps.slice(earlier.number - 1, later.number - 1).some(writesTests);
    const [tested] = earlier.files;
    return tested && writesTests(later) && isUntested ? { reason: 'test', subject: tested } : null;
  }

  return steps.map((later, index) =>
    steps.slice(0, index).flatMap((earlier) => {
      const need = needOf(later, earlier);
      return need ? { step: earlier.number, ...need } : [];
    }),
  );
}

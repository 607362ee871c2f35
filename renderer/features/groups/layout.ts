import type { Layout } from '@shared/domain/group';

/** Moves a step to a part, or past the last to a new one. A part left empty goes, and later ones move up. */
export function withStepIn(layout: Layout, step: number, part: number): Layout {
  const moved = [...layout, { steps: [] }].map(({ steps, after = [] }: Layout[number], index) => ({
    number: index + 1,
    steps: index + 1 === part ? [...new Set([...steps, step])].sort((a, b) => a - b) : steps.filter((n) => n !== step),
    after,
  }));
  const kept = moved.filter(({ steps }) => steps.length > 0);
  const renumber = (former: number): number => kept.findIndex(({ number }) => number === former) + 1;
  return kept.map(({ steps, after }) => ({ steps, after: after.map(renumber).filter(Boolean) }));
}

export function withOrder(layout: Layout, part: number, earlier: number, waits: boolean): Layout {
  return layout.map(({ steps, after = [] }, index) => {
    if (index + 1 !== part) return { steps, after };
    return { steps, after: waits ? [...after, earlier] : after.filter((other) => other !== earlier) };
  });
}

export interface PooledRow {
  key: string | number;
  /** Rows of one kind have the same elements, and no state of their own. Without one, a row is never reused. */
  kind: string | undefined;
}

/**
 * Gives the keys to draw rows under. A row that comes into sight takes the key, and so the elements, of one that has
 * left. Making new ones for every frame of a fast scroll leaves so much garbage that collecting it holds the page up.
 */
export function createRowPool(): (rows: readonly PooledRow[]) => string[] {
  let drawn = new Map<PooledRow['key'], { kind: PooledRow['kind']; slot: string }>();
  let slotCount = 0;
  return (rows) => {
    const staying = new Set(rows.map(({ key }) => key));
    const free = Map.groupBy(
      [...drawn].flatMap(([key, row]) => (staying.has(key) || row.kind === undefined ? [] : [row])),
      ({ kind }) => kind,
    );
    drawn = new Map(
      rows.map(({ key, kind }) => [key, drawn.get(key) ?? free.get(kind)?.shift() ?? { kind, slot: `${slotCount++}` }]),
    );
    return [...drawn.values()].map(({ slot }) => slot);
  };
}

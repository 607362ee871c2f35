import type { editor } from 'monaco-editor/editor';
import { onScopeDispose, shallowReactive, watch } from 'vue';

export interface Inset {
  key: string;
  /** 0 is above the first line. */
  afterLine: number;
  /** Among the insets after one line, the lowest comes first. */
  order: number;
  /** In pixels. Without one, the element given to `measure` decides. */
  height?: number;
}

export interface Insets {
  /** Of each inset that is in sight, in pixels from the editor's top. */
  tops: ReadonlyMap<string, number>;
  measure(key: string, element: unknown): void;
  /** From the bottom of its line to its own bottom, in pixels. */
  depthOf(inset: Inset): number;
}

/** Monaco parks a zone that is out of sight about a million pixels up. */
const PARKED_ABOVE_PX = -100_000;

/**
 * Keeps a gap open between the editor's lines for each inset, and tells where it is. What fills the gap is drawn over
 * the editor, because Monaco's own zones are hidden from screen readers, scroll sideways, and span one side only.
 */
export function useInsets(viewer: editor.ICodeEditor, insets: () => Inset[]): Insets {
  const tops = shallowReactive(new Map<string, number>());
  const heights = shallowReactive(new Map<string, number>());
  const measured = new Map<string, Element>();
  const zones = new Map<string, { id: string; shape: string }>();

  const observer = new ResizeObserver(() => {
    for (const [key, element] of measured) heights.set(key, element.clientHeight);
  });

  const heightOf = ({ key, height }: Pick<Inset, 'key' | 'height'>): number => height ?? heights.get(key) ?? 1;

  function depthOf({ afterLine, order }: Inset): number {
    const stacked = insets().filter((inset) => inset.afterLine === afterLine && inset.order <= order);
    return stacked.reduce((sum, inset) => sum + heightOf(inset), 0);
  }

  function measure(key: string, element: unknown): void {
    const known = measured.get(key);
    if (known === element) return;
    if (known) observer.unobserve(known);
    measured.delete(key);
    if (!(element instanceof Element)) return;
    measured.set(key, element);
    observer.observe(element);
  }

  function arrange(wanted: Required<Inset>[]): void {
    const shapes = new Map(wanted.map((inset) => [inset.key, JSON.stringify(inset)]));
    viewer.changeViewZones((accessor) => {
      for (const [key, { id, shape }] of zones) {
        if (shapes.get(key) === shape) continue;
        accessor.removeZone(id);
        zones.delete(key);
        if (!shapes.has(key)) tops.delete(key);
      }
      for (const inset of wanted.filter(({ key }) => !zones.has(key))) {
        const id = accessor.addZone({
          afterLineNumber: inset.afterLine,
          ordinal: inset.order,
          heightInPx: inset.height,
          showInHiddenAreas: true,
          domNode: document.createElement('div'),
          onDomNodeTop: (top) => (top > PARKED_ABOVE_PX ? tops.set(inset.key, top) : tops.delete(inset.key)),
        });
        zones.set(inset.key, { id, shape: JSON.stringify(inset) });
      }
    });
  }

  watch(
    () =>
      insets().map(({ key, afterLine, order, height }) => ({
        key,
        afterLine,
        order,
        height: heightOf({ key, height }),
      })),
    arrange,
    {
      immediate: true,
    },
  );
  onScopeDispose(() => {
    observer.disconnect();
    arrange([]);
  });

  return { tops, measure, depthOf };
}

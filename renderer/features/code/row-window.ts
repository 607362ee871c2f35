import { computed, onScopeDispose, reactive, type Ref, ref, watch } from 'vue';

/** Browsers cannot make an element much taller. Beyond it, a pixel of scrolling stands for more than a pixel of rows. */
const MAX_HEIGHT = 16_000_000;
const OVERSCAN_ROWS = 4;

export interface RowWindow {
  /** Of the element that holds the rows, in pixels. */
  readonly height: number;
  /** The rows to draw, from `start` up to `end`, and where the first of them goes. */
  readonly start: number;
  readonly end: number;
  readonly top: number;
  readonly rowsInSight: number;
  onScroll(): void;
  /** Scrolls no further than it takes, unless the row is to be `centred`. */
  show(index: number, centred?: boolean): void;
}

/** A virtual list whose cost does not grow with its length: unlike the library's, it keeps nothing for each row. */
export function useRowWindow(
  viewport: Readonly<Ref<HTMLElement | null>>,
  count: () => number,
  rowHeight: number,
): RowWindow {
  const [scrolled, room] = [ref(0), ref(0)];
  const height = computed(() => Math.min(count() * rowHeight, MAX_HEIGHT));
  const scale = computed(() =>
    height.value < MAX_HEIGHT ? 1 : (count() * rowHeight - room.value) / (MAX_HEIGHT - room.value),
  );
  const offset = computed(() => Math.min(scrolled.value, Math.max(0, height.value - room.value)) * scale.value);
  const start = computed(() => Math.max(0, Math.floor(offset.value / rowHeight) - OVERSCAN_ROWS));
  const end = computed(() => Math.min(count(), Math.ceil((offset.value + room.value) / rowHeight) + OVERSCAN_ROWS));
  const top = computed(() => start.value * rowHeight - offset.value + offset.value / scale.value);

  function onScroll(): void {
    scrolled.value = viewport.value?.scrollTop ?? 0;
    room.value = viewport.value?.clientHeight ?? 0;
  }

  function show(index: number, centred = false): void {
    onScroll();
    const [highest, lowest] = [index * rowHeight, (index + 1) * rowHeight - room.value];
    const wanted = centred ? (highest + lowest) / 2 : Math.min(highest, Math.max(lowest, offset.value));
    viewport.value?.scrollTo({ top: wanted / scale.value });
    onScroll();
  }

  const observer = new ResizeObserver(onScroll);
  watch(viewport, (element) => (observer.disconnect(), element && observer.observe(element)), { flush: 'post' });
  onScopeDispose(() => observer.disconnect());
  const rowsInSight = computed(() => Math.max(1, Math.floor(room.value / rowHeight)));
  return reactive({ height, start, end, top, rowsInSight, onScroll, show });
}

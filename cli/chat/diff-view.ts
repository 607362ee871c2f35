import { matchesKey, type TuiMouseEvent, type TuiMouseEventResult, wrapTextWithAnsi } from '@earendil-works/pi-tui';
import { showInvisible } from '@shared/domain/approvals';
import type { Change, Exclusions } from '@shared/domain/changes';
import { normalizeExclusions } from '@shared/domain/exclusions';
import type { Task } from '@shared/domain/task';
import { toErrorData } from '@shared/errors';
import { bold, cyan, dim, green, red, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { describeOperation } from '../views/changes';
import { HEADER_ROWS } from './header';
import type { DiffLine } from './hunks';
import { fit, ink, paint, spread } from './paint';
import type { Prompt } from './prompts';

/** The file's name, the gap under it, and the keys. */
const OWN_ROWS = 3;
const SCROLL_ROWS = 3;

/** What can be left out: each hunk, or the file itself where it has none. */
const partsOf = ({ path, hunks }: Change): string[] => (hunks.length > 0 ? hunks.map(({ id }) => id) : [path]);

/** One file at a time. Its answer is what the person leaves out. */
export class DiffView implements Prompt<Exclusions> {
  finish: (excluded: Exclusions | null) => void = () => {};
  readonly fillsScreen = true;
  readonly capturesViewportInput = true;
  private file = 0;
  private part = 0;
  private top = 0;
  private mustReveal = false;
  /** Where each part of the file began in the last frame, and then where the last one ended. */
  private starts: number[] = [];
  /** A string says why there are no lines. */
  private readonly contents = new Map<Change, DiffLine[][] | string>();
  private readonly wrapped = new Map<DiffLine[], { key: string; rows: string[] }>();
  private readonly leftOut: Set<string>;
  private readonly canChoose: boolean;

  constructor(
    private readonly task: Task,
    private readonly read: (change: Change) => Promise<DiffLine[][] | null>,
    private readonly changed: () => void,
  ) {
    const { changes, excluded, actions } = task;
    const files = changes.filter(({ path }) => excluded.files.includes(path));
    this.leftOut = new Set([...excluded.hunks, ...files.flatMap(partsOf)]);
    this.canChoose = actions.includes('choose');
  }

  private get change(): Change {
    return this.task.changes[this.file] as Change;
  }

  private get height(): number {
    return Math.max(1, (process.stdout.rows || 24) - HEADER_ROWS - OWN_ROWS);
  }

  keys(): string {
    return this.canChoose
      ? t`↑↓ hunk · ←→ file · Space tick · f whole file · Enter done · Esc back`
      : t`↑↓ hunk · ←→ file · Esc back`;
  }

  handleInput(data: string): void {
    const parts = partsOf(this.change);
    if (matchesKey(data, 'escape') || matchesKey(data, 'q')) this.finish(null);
    else if (matchesKey(data, 'enter')) this.finish(this.canChoose ? this.exclusions() : null);
    else if (matchesKey(data, 'down') || matchesKey(data, 'j')) this.step(1);
    else if (matchesKey(data, 'up') || matchesKey(data, 'k')) this.step(-1);
    else if (matchesKey(data, 'right') || matchesKey(data, 'tab')) this.turn(1);
    else if (matchesKey(data, 'left')) this.turn(-1);
    else if (matchesKey(data, 'pageDown')) this.scroll(this.height - 1);
    else if (matchesKey(data, 'pageUp')) this.scroll(1 - this.height);
    else if (matchesKey(data, 'space')) this.toggle(parts.slice(this.part, this.part + 1));
    else if (matchesKey(data, 'f')) this.toggle(parts);
  }

  handleMouse({ type, wheelDelta = 0 }: TuiMouseEvent): TuiMouseEventResult | undefined {
    if (type !== 'wheel') return undefined;
    this.scroll(wheelDelta);
    return { handled: true };
  }

  private exclusions(): Exclusions {
    const { changes } = this.task;
    const files = changes.filter(({ path, hunks }) => hunks.length === 0 && this.leftOut.has(path));
    return normalizeExclusions(changes, { files: files.map(({ path }) => path), hunks: [...this.leftOut] });
  }

  private toggle(parts: string[]): void {
    if (!this.canChoose) return;
    const isOut = parts.every((part) => this.leftOut.has(part));
    for (const part of parts) this.leftOut[isOut ? 'delete' : 'add'](part);
  }

  /** The cursor stays on a hunk that is in view. */
  private scroll(rows: number): void {
    this.top = Math.max(0, Math.min(this.top + rows, (this.starts.at(-1) ?? 0) - this.height));
    while ((this.starts[this.part + 1] ?? Infinity) <= this.top) this.part++;
    while (this.part > 0 && (this.starts[this.part] ?? 0) >= this.top + this.height) this.part--;
  }

  /** A hunk that is longer than the screen is read to its end before the next one. */
  private step(by: 1 | -1): void {
    const [start = 0, end = 0] = this.mustReveal ? [] : this.starts.slice(this.part);
    const isCutOff = end > 0 && (by > 0 ? end - 1 > this.top + this.height : start < this.top);
    if (isCutOff) this.scroll(by * SCROLL_ROWS);
    else if (partsOf(this.change)[this.part + by] === undefined) this.turn(by, by < 0);
    else {
      this.part += by;
      this.mustReveal = true;
    }
  }

  private turn(by: number, toLastPart = false): void {
    if (!this.task.changes[this.file + by]) return;
    this.file += by;
    this.part = toLastPart ? partsOf(this.change).length - 1 : 0;
    this.top = 0;
    this.mustReveal = true;
  }

  private contentOf(change: Change): DiffLine[][] | string | undefined {
    if (this.contents.has(change)) return this.contents.get(change) || undefined;
    this.contents.set(change, '');
    void this.read(change)
      .then((hunks) => (hunks?.length === 0 ? t`No lines change.` : (hunks ?? t`Binary, or too large to show.`)))
      .catch((error: unknown) => t(toErrorData(error).message))
      .then((content) => {
        this.contents.set(change, content);
        this.mustReveal = true;
        this.changed();
      });
    return undefined;
  }

  private drawLines(lines: DiffLine[], isOut: boolean, width: number): string[] {
    const [key, cached] = [`${isOut} ${width}`, this.wrapped.get(lines)];
    if (cached?.key === key) return cached.rows;
    const rows = lines.flatMap(({ sign, number, text }) => {
      const colour = isOut ? ink.dim : { '+': ink.green, '-': ink.red, ' ': String }[sign];
      return wrapTextWithAnsi(paint(showInvisible(text, { keepLayout: true })), Math.max(2, width - 10)).map(
        (row, index) => `${ink.dim((index === 0 ? String(number) : '').padStart(6))} ${colour(`${sign} ${row}`)}`,
      );
    });
    this.wrapped.set(lines, { key, rows });
    return rows;
  }

  invalidate(): void {}

  render(width: number): string[] {
    const { change, height, task } = this;
    const content = this.contentOf(change) ?? t`Loading…`;
    const parts = partsOf(change);
    let rows: string[] = [];
    this.starts = [0];
    for (const [index, part] of parts.entries()) {
      const isOut = this.leftOut.has(part);
      const name = change.hunks.length > 0 ? t`Hunk ${index + 1} of ${parts.length}` : t`The whole file`;
      const label = `${this.canChoose ? (isOut ? '[ ] ' : '[x] ') : ''}${name}`;
      const title = `${index === this.part ? bold(cyan(` › ${label}`)) : `   ${label}`}  ${isOut ? yellow(t`left out`) : ''}`;
      const lines = typeof content === 'string' ? undefined : content[index];
      const body = lines ? this.drawLines(lines, isOut, width) : [fit(dim(`       ${content as string}`), width)];
      rows = rows.concat(fit(title, width), body, '');
      this.starts.push(rows.length);
    }
    const [start = 0, end = 0] = this.starts.slice(this.part);
    if (this.mustReveal) this.top = Math.min(start, Math.max(this.top, end - height));
    this.mustReveal = false;
    this.scroll(0);

    const all = task.changes.flatMap(partsOf);
    const kept = t`${all.filter((part) => !this.leftOut.has(part)).length} of ${all.length} ticked`;
    const place = `${t`File ${this.file + 1} of ${task.changes.length}`}${this.canChoose ? ` · ${kept}` : ''} `;
    const [letter, path = ''] = describeOperation(change);
    const name = ` ${letter} ${bold(path)}  ${green(`+${change.additions}`)} ${red(`-${change.deletions}`)}`;
    return [spread(name, dim(place), width), '', ...rows.slice(this.top, this.top + height)];
  }
}

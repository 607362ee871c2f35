import { type Component, decodePrintableKey, Input, matchesKey, visibleWidth } from '@earendil-works/pi-tui';
import { bold, cyan, dim, escapeControls, green, oneLine, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { fit, paint, wrap } from './paint';

/** Takes the composer's place, and the keys, until it is answered. */
export interface Prompt<Value> extends Component {
  /** Set by the screen. Null is no answer. */
  finish: (value: Value | null) => void;
  keys(): string;
  /** It takes the conversation's place too. */
  readonly fillsScreen?: boolean;
  /** Enter would now approve what the conversation ends with. */
  readonly approves?: boolean;
}

export interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
  approves?: boolean;
}

const MAX_ROWS = 8;
/** A longer list has no digit for each row, and is searched by typing instead. */
const MAX_NUMBERED = 9;
/** A model's question may be of any length, and the conversation shows all of it. */
const MAX_TITLE_ROWS = 3;

const MAX_CHOICE_ROWS = 4;
const [PASTE_START, PASTE_END] = ['\x1b[200~', '\x1b[201~'];

/** The library's fields print a paste as it is, and it may have been copied from a repository. */
export function withVisiblePaste(data: string): string {
  if (!data.startsWith(PASTE_START) || !data.endsWith(PASTE_END)) return data;
  const text = data.slice(PASTE_START.length, -PASTE_END.length);
  // tmux may send a pasted line break as Ctrl-J.
  return PASTE_START + escapeControls(text.replaceAll('\x1b[106;5u', '\n').replace(/\r\n?/g, '\n')) + PASTE_END;
}

/** The choice under the cursor is wrapped, since its end may be what matters. */
function currentRows(lead: string, text: string, width: number): string[] {
  const margin = visibleWidth(paint(lead));
  if (width < margin + 4) return [fit(lead + text, width)];
  const all = wrap(oneLine(text), width - margin);
  const rows = all.length > MAX_CHOICE_ROWS ? [...all.slice(0, MAX_CHOICE_ROWS - 1), '…'] : all;
  return rows.map((row, index) => (index === 0 ? paint(lead) : ' '.repeat(margin)) + row);
}

function heading(title: string, width: number): string[] {
  const rows = wrap(bold(title), width - 2).slice(0, MAX_TITLE_ROWS);
  return [paint(cyan('─'.repeat(width))), ...rows.map((row) => ` ${row}`)];
}

/** Only Enter decides, and not the Enter that ends a sentence meant for the composer. */
export class Menu<Value> implements Prompt<Value[]> {
  finish: (values: Value[] | null) => void = () => {};
  /** Takes over when words are typed or pasted: `start` is what came before the key `data`. */
  onWords: ((start: string, data: string) => void) | undefined;
  private start = '';
  private hasWords = false;
  private index = 0;
  private filter = '';
  private readonly ticked = new Set<Choice<Value>>();
  private readonly isSearched: boolean;

  constructor(
    private readonly title: string,
    private readonly choices: Choice<Value>[],
    private readonly takesSeveral = false,
  ) {
    this.isSearched = choices.length > MAX_NUMBERED && !takesSeveral;
  }

  private get shown(): Choice<Value>[] {
    const wanted = this.filter.toLowerCase();
    return this.choices.filter(({ label }) => label.toLowerCase().includes(wanted));
  }

  get approves(): boolean {
    return this.shown[this.index]?.approves ?? false;
  }

  keys(): string {
    if (this.hasWords) return yellow(t`Words choose nothing here · ↑↓ move · Esc back`);
    if (this.takesSeveral) return t`↑↓ move · Space tick · Enter confirm · Esc back`;
    return this.isSearched
      ? t`Type to search · ↑↓ move · Enter choose · Esc back`
      : t`↑↓ move · Enter choose · Esc back`;
  }

  handleInput(data: string): void {
    const { shown } = this;
    const choice = shown[this.index];
    const typed = decodePrintableKey(data) ?? (/^\P{Cc}+$/u.test(data) ? data : '');
    const count = shown.length || 1;
    if (matchesKey(data, 'escape')) this.finish(null);
    else if (matchesKey(data, 'up')) this.move(count - 1, count);
    else if (matchesKey(data, 'down')) this.move(1, count);
    else if (this.hasWords) return;
    else if (matchesKey(data, 'enter')) {
      if (this.takesSeveral) this.finish(shown.filter((each) => this.ticked.has(each)).map(({ value }) => value));
      else if (choice) this.finish([choice.value]);
    } else if (this.isSearched) {
      this.filter = matchesKey(data, 'backspace') ? [...this.filter].slice(0, -1).join('') : this.filter + typed;
      this.index = 0;
    } else if (data.startsWith(PASTE_START) || /[^\d ]/.test(typed)) {
      this.hasWords = true;
      this.onWords?.(this.start, data);
    } else {
      this.start += typed;
      if (typed === ' ' && choice && !this.ticked.delete(choice)) this.ticked.add(choice);
      else if (/^[1-9]$/.test(typed) && Number(typed) <= shown.length) this.index = Number(typed) - 1;
    }
  }

  private move(by: number, count: number): void {
    this.index = (this.index + by) % count;
    this.hasWords = false;
    this.start = '';
  }

  invalidate(): void {}

  render(width: number): string[] {
    const { shown, index } = this;
    const room = Math.max(2, Math.min(MAX_ROWS, Math.floor((process.stdout.rows || 24) / 2) - 3));
    const first = Math.max(0, Math.min(index - Math.floor(room / 2), shown.length - room));
    const visible = shown.slice(first, first + room);
    const column = Math.max(...visible.map(({ label, hint }) => (hint ? visibleWidth(paint(label)) : 0)));
    const rows = visible.flatMap((choice, row) => {
      const { label, hint } = choice;
      const box = this.ticked.has(choice) ? green('[x] ') : dim('[ ] ');
      const lead = this.takesSeveral ? box : this.isSearched ? '' : dim(`${first + row + 1}. `);
      const note = hint ? ' '.repeat(column - visibleWidth(paint(label)) + 2) + dim(hint) : '';
      return first + row === index
        ? currentRows(` ${cyan('›')} ${lead}`, cyan(label) + note, width)
        : fit(`   ${lead}${label}${note}`, width);
    });
    const place = shown.length === 0 ? t`Nothing matches.` : shown.length > room ? `${index + 1}/${shown.length}` : '';
    return [
      ...heading(`${this.title} ${this.filter}`, width),
      ...rows,
      ...(place ? [fit(dim(`   ${place}`), width)] : []),
      paint(cyan('─'.repeat(width))),
    ];
  }
}

export class LinePrompt implements Prompt<string> {
  finish: (text: string | null) => void = () => {};
  focused = false;
  private readonly input = new Input({ prompt: ' › ' });

  constructor(
    private readonly title: string,
    private readonly options: { initial?: string; isSecret?: boolean } = {},
  ) {
    this.input.setValue(paint(options.initial ?? ''));
    this.input.onSubmit = (text) => this.finish(text.trim());
    this.input.onEscape = () => this.finish(null);
  }

  get text(): string {
    return this.input.getValue();
  }

  keys(): string {
    return t`Enter confirm · Esc back`;
  }

  handleInput(data: string): void {
    this.input.handleInput(data);
  }

  invalidate(): void {}

  render(width: number): string[] {
    this.input.focused = this.focused;
    const hidden = [fit(` › ${'•'.repeat(this.input.getValue().length)}`, width)];
    const field = this.options.isSecret ? hidden : this.input.render(width);
    return [...heading(this.title, width), ...field, paint(cyan('─'.repeat(width)))];
  }
}

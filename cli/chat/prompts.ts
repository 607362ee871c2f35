import { type Component, decodePrintableKey, Input, matchesKey, visibleWidth } from '@earendil-works/pi-tui';
import { bold, cyan, dim, green } from '../terminal/text';
import { t } from '../terminal/words';
import { fit, paint, wrap } from './paint';

/** Takes the composer's place, and the keys, until it is answered. */
export interface Prompt<Value> extends Component {
  /** Set by the screen. Null is no answer. */
  finish: (value: Value | null) => void;
  keys(): string;
  /** It takes the conversation's place too. */
  readonly fillsScreen?: boolean;
}

export interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
}

const MAX_ROWS = 8;
/** A longer list has no digit for each row, and is searched by typing instead. */
const MAX_NUMBERED = 9;
/** A model's question may be of any length, and the conversation shows all of it. */
const MAX_TITLE_ROWS = 3;

function heading(title: string, width: number): string[] {
  const rows = wrap(bold(title), width - 2).slice(0, MAX_TITLE_ROWS);
  return [paint(cyan('─'.repeat(width))), ...rows.map((row) => ` ${row}`)];
}

/** Only Enter decides, so that words meant for the composer approve nothing. */
export class Menu<Value> implements Prompt<Value[]> {
  finish: (values: Value[] | null) => void = () => {};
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

  keys(): string {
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
    else if (matchesKey(data, 'up')) this.index = (this.index + count - 1) % count;
    else if (matchesKey(data, 'down')) this.index = (this.index + 1) % count;
    else if (matchesKey(data, 'enter')) {
      if (this.takesSeveral) this.finish(shown.filter((each) => this.ticked.has(each)).map(({ value }) => value));
      else if (choice) this.finish([choice.value]);
    } else if (this.isSearched) {
      this.filter = matchesKey(data, 'backspace') ? [...this.filter].slice(0, -1).join('') : this.filter + typed;
      this.index = 0;
    } else if (typed === ' ' && choice && !this.ticked.delete(choice)) this.ticked.add(choice);
    else if (/^[1-9]$/.test(typed) && Number(typed) <= shown.length) this.index = Number(typed) - 1;
  }

  invalidate(): void {}

  render(width: number): string[] {
    const { shown, index } = this;
    const room = Math.max(2, Math.min(MAX_ROWS, Math.floor((process.stdout.rows || 24) / 2) - 3));
    const first = Math.max(0, Math.min(index - Math.floor(room / 2), shown.length - room));
    const visible = shown.slice(first, first + room);
    const column = Math.max(...visible.map(({ label, hint }) => (hint ? visibleWidth(paint(label)) : 0)));
    const rows = visible.map((choice, row) => {
      const { label, hint } = choice;
      const box = this.ticked.has(choice) ? green('[x] ') : dim('[ ] ');
      const lead = this.takesSeveral ? box : this.isSearched ? '' : dim(`${first + row + 1}. `);
      const note = hint ? ' '.repeat(column - visibleWidth(paint(label)) + 2) + dim(hint) : '';
      return fit(
        first + row === index ? ` ${cyan('›')} ${lead}${cyan(label)}${note}` : `   ${lead}${label}${note}`,
        width,
      );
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

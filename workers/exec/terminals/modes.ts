// eslint-disable-next-line no-control-regex -- It finds escape sequences.
const modeSwitch = /\x1b\[\?([\d;]{1,40})([hl])/g;
/** Enough to see a switch whole that is cut between two reads. */
const OVERLAP_LENGTH = 44;
/** Cursor keys, wrapping, the cursor, the second screen, the mouse, focus reports and bracketed paste. */
const trackedModes = new Set('1 7 25 47 1047 1049 1000 1002 1003 1004 1006 2004'.split(' '));

/** A screen that joins late still has to know that an editor has switched to the second screen, or wants the mouse. */
export class ModeTracker {
  private readonly latest = new Map<string, { sequence: string; offset: number }>();
  private overlap = '';

  notice(bytes: Buffer, offset: number): void {
    const text = this.overlap + bytes.toString('latin1');
    for (const { 1: modes = '', 2: state, index } of text.matchAll(modeSwitch)) {
      for (const mode of modes.split(';').filter((named) => trackedModes.has(named))) {
        this.latest.set(mode, { sequence: `\x1b[?${mode}${state}`, offset: offset - this.overlap.length + index });
      }
    }
    this.overlap = text.slice(-OVERLAP_LENGTH);
  }

  /** The switches before `offset` that still hold. Later ones are in the output that follows. */
  before(offset: number): string {
    return [...this.latest.values()]
      .filter((change) => change.offset < offset)
      .sort((one, other) => one.offset - other.offset)
      .map(({ sequence }) => sequence)
      .join('');
  }
}

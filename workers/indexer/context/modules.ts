import path from 'node:path';
import type { FileEntry } from '../catalog/entry';
import type { View } from '../view';
import type { Patience } from './patience';

/** Files that code names by their folder. */
const folderModule = /\/(?:(?:index|__init__|mod)\.\w+|[^/]+\.go)$/;
const ending = /(?<=[^/])\.\w+$/;

/** Finds the files that a path or a module's name means, from whatever machine or folder it was written. */
export class Modules {
  private static readonly known = new WeakMap<readonly FileEntry[], Promise<Modules>>();
  /** By their lower-case names without the ending. */
  private readonly byName = new Map<string, FileEntry[]>();

  static of({ files }: View, patience: Patience): Promise<Modules> {
    const modules = Modules.known.get(files) ?? new Modules().take(files, patience);
    Modules.known.set(files, modules);
    return modules;
  }

  /** For `/home/me/app/src/cart.py` and `src\cart.py`. */
  atPath(written: string): FileEntry[] {
    const parts = written
      .toLowerCase()
      .split(/[/\\]+/)
      .filter((part) => !/^\.*$/.test(part));
    return this.endingIn(parts, parts.at(-1)?.replace(ending, ''), (file) => [file]);
  }

  /** For `app.cart`, `crate::cart::Cart` and `app/cart.js`, which may go on to name something in the module. */
  named(written: string): FileEntry[] {
    const parts = written
      .toLowerCase()
      .split(/[/\\.:]+/)
      .filter(Boolean);
    for (; parts.length > 1; parts.pop()) {
      const found = this.endingIn(parts, parts.at(-1), (file) => [
        file.replace(ending, ''),
        file.replace(folderModule, ''),
      ]);
      if (found.length > 0) return found;
    }
    return [];
  }

  importedBy({ path: importer }: FileEntry, written: string): FileEntry[] {
    // Python's `..cart` and Rust's `super::cart` are `../cart` and `./cart`.
    const relative = written
      .replace(/^\.(\.*)(?=\w)/, (_all, up: string) => '../'.repeat(up.length))
      .replace(/^(super|self)::/, '');
    const beside = path.posix.join(path.posix.dirname(importer), relative);
    const fromRoot = written.replace(/^(crate::|[@~]\/)/, 'src/');
    const found = /^(\.|super::|self::)|^\w+(\.h\w*)?$/.test(written) ? this.nameIn(beside) : [];
    return found.length > 0 ? found : this.named(fromRoot);
  }

  /** Only the module with this very path. */
  private nameIn(whole: string): FileEntry[] {
    const start = whole.toLowerCase().replace(/(::|\.\w+$).*/, '');
    const named = this.byName.get(path.posix.basename(start)) ?? [];
    return named.filter(({ path }) =>
      [ending, folderModule].some((end) => path.toLowerCase().replace(end, '') === start),
    );
  }

  /** Those that share the most parts. One shared part counts only where it is all of either side. */
  private endingIn(parts: string[], name = '', spellings: (path: string) => string[]): FileEntry[] {
    let found = (this.byName.get(name) ?? []).map((file) => ({
      file,
      spelt: spellings(`/${file.path.toLowerCase()}`),
    }));
    let [shared, end] = [0, ''];
    for (const part of parts.toReversed()) {
      const longer = `/${part}${end}`;
      const closer = found.filter(({ spelt }) => spelt.some((one) => one.endsWith(longer)));
      if (closer.length === 0) break;
      [found, shared, end] = [closer, shared + 1, longer];
    }
    const whole = found.filter(({ spelt }) => spelt.includes(end));
    return (whole.length > 0 || shared < Math.min(2, parts.length) ? whole : found).map(({ file }) => file);
  }

  private async take(files: readonly FileEntry[], patience: Patience): Promise<this> {
    for (const [place, file] of files.entries()) {
      const lowered = file.path.toLowerCase();
      this.add(lowered.replace(ending, ''), file);
      if (folderModule.test(lowered) && !lowered.endsWith('_test.go'))
        this.add(lowered.replace(folderModule, ''), file);
      if (place % 1000 === 0) await patience.giveWay();
    }
    return this;
  }

  private add(module: string, file: FileEntry): void {
    const name = module.slice(module.lastIndexOf('/') + 1);
    const named = this.byName.get(name);
    if (!named) this.byName.set(name, [file]);
    else if (named.at(-1) !== file) named.push(file);
  }
}

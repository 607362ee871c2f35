import path from 'node:path';
import type { View } from '../view';
import type { Patience } from './patience';

/** Files that code names by their folder. */
const folderModule = /\/(?:(?:index|__init__|mod)\.\w+|[^/]+(?<!_test)\.go)$/;
const ending = /(?<=[^/])\.\w+$/;
/** `app.cart.Cart.Item.price` still names `app/cart`. */
const MAX_MEMBER_PARTS = 3;

interface Module {
  path: string;
  /** In lower case, from a leading slash, without the ending. */
  name: string;
  /** Null where the file stands for its folder. */
  ending: string | null;
}

function lastPart(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

/** Those that share the most parts. One shared part counts only where it is all of either side. */
function endingIn(parts: string[], modules: Module[]): string[] {
  let [found, shared, end] = [modules, 0, ''];
  for (const part of parts.toReversed()) {
    const longer = `/${part}${end}`;
    const closer = found.filter(({ name }) => name.endsWith(longer));
    if (closer.length === 0) break;
    [found, shared, end] = [closer, shared + 1, longer];
  }
  const whole = found.filter(({ name }) => name === end);
  return (whole.length > 0 || shared < Math.min(2, parts.length) ? whole : found).map(({ path }) => path);
}

/** Finds the files that a path or a module's name means, on whatever machine or in whatever folder it was written. */
export class Modules {
  /** Saving a file leaves the paths as they were. */
  private static last: { paths: string[]; modules: Promise<Modules> } | undefined;
  private readonly byLastPart = new Map<string, Module[]>();

  static of({ files }: View, patience: Patience): Promise<Modules> {
    const { last } = Modules;
    if (last?.paths.length === files.length && files.every(({ path }, place) => path === last.paths[place]))
      return last.modules;
    const paths = files.map(({ path }) => path);
    return (Modules.last = { paths, modules: new Modules().take(paths, patience) }).modules;
  }

  /** For `/home/me/app/src/cart.py` and `src\cart.py`. */
  atPath(written: string): string[] {
    const lowered = written.toLowerCase();
    const [wanted = ''] = ending.exec(lowered) ?? [];
    const parts = lowered
      .replace(ending, '')
      .split(/[/\\]+/)
      .filter((part) => !/^\.*$/.test(part));
    return endingIn(
      parts,
      this.called(parts.at(-1)).filter(({ ending }) => ending === wanted),
    );
  }

  /** For `app.cart`, `app::cart::Cart` and `app/cart.js`, which may go on to name something in the module. */
  named(written: string): string[] {
    const parts = written
      .toLowerCase()
      .split(/[/\\.:]+/)
      .filter(Boolean);
    for (let members = 0; members <= MAX_MEMBER_PARTS && parts.length > 1; members++, parts.pop()) {
      const found = endingIn(parts, this.called(parts.at(-1)));
      if (found.length > 0) return found;
    }
    return [];
  }

  importedBy(importer: string, written: string): string[] {
    // Python's `..cart` and Rust's `super::cart::Cart` are `../cart` and `./cart`.
    const relative = written
      .replace(
        /^\.(\.*)([\w.]+)$/,
        (_all, up: string, rest: string) => `./${'../'.repeat(up.length)}${rest.replaceAll('.', '/')}`,
      )
      .replace(/^(?:super|self)::(\w+).*/, './$1');
    if (!/^\.|^\w+(\.h\w*)?$/.test(relative)) return this.named(written.replace(/^(crate::|[@~]\/)/, 'src/'));
    const beside = path.posix.join('/', importer, '..', relative).toLowerCase().replace(ending, '');
    return this.called(lastPart(beside)).flatMap(({ name, path }) => (name === beside ? [path] : []));
  }

  private called(part = ''): Module[] {
    return this.byLastPart.get(part) ?? [];
  }

  private async take(paths: string[], patience: Patience): Promise<this> {
    for (const [place, path] of paths.entries()) {
      const lowered = `/${path.toLowerCase()}`;
      const name = lowered.replace(ending, '');
      this.add({ path, name, ending: lowered.slice(name.length) });
      if (folderModule.test(lowered)) this.add({ path, name: lowered.replace(folderModule, ''), ending: null });
      if (place % 1000 === 0) await patience.giveWay();
    }
    return this;
  }

  private add(module: Module): void {
    const part = lastPart(module.name);
    if (!this.byLastPart.get(part)?.push(module)) this.byLastPart.set(part, [module]);
  }
}

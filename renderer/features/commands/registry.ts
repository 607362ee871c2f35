import type { Ability } from '@shared/domain/vocabulary';
import { computed, onScopeDispose, shallowReactive } from 'vue';
import { may } from '../../ui/abilities';

/** Something that the palette offers, and that a shortcut can run. */
export interface Command {
  /** `place.verb`, such as `git.commit`. A shortcut that the user chose is stored under it, so it never changes. */
  id: string;
  /** The place that it belongs to, translated. */
  group: string;
  title: string;
  /** Such as `Mod+Shift+G`. `Mod` is Command on a Mac, and Ctrl elsewhere. */
  keys?: string;
  /** A role without this ability is not offered the command. */
  needs?: Ability;
  run(): unknown;
}

/** A command that cannot be run at the moment is left out, with `false`. */
type Source = () => (Command | false | null | undefined)[];

const sources = shallowReactive(new Set<Source>());

/** A region that has failed loses its own commands, and no others. */
function offeredBy(source: Source): ReturnType<Source> {
  try {
    return source();
  } catch (error) {
    reportError(error);
    return [];
  }
}

/** Of two with one id, the one from the component that was mounted later counts. */
export const commands = computed((): Command[] => {
  const offered = [...sources]
    .flatMap(offeredBy)
    .filter((command) => !!command)
    .filter(({ needs }) => may(needs));
  return [...new Map(offered.map((command) => [command.id, command])).values()];
});

/** Offers commands for as long as the calling component is mounted. `source` is reactive. */
export function useCommands(source: Source): void {
  sources.add(source);
  onScopeDispose(() => sources.delete(source));
}

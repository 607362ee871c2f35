import type { Group, Member } from '@shared/domain/group-standing';
import type { GroupAction, MemberAction } from '@shared/domain/group-rules';
import { inject, type InjectionKey, provide, ref } from 'vue';
import { type Action, useAction } from '../../ui/action';
import { useConnection } from '../connection/store';

interface GroupDeeds {
  action: Action;
  perform(deed: Exclude<GroupAction, 'post'>): void;
  performOn(deed: MemberAction, member: Member): void;
  isDoing(deed: GroupAction | MemberAction, member?: Member): boolean;
}

const key: InjectionKey<GroupDeeds> = Symbol('group');

/** One deed at a time for a whole page, whose failure is shown in one place. */
export function provideGroupDeeds(groupId: () => Group['id']): GroupDeeds {
  const { broker } = useConnection();
  const action = useAction();
  const doing = ref('');
  const nameOf = (deed: string, member?: Member): string => `${deed} ${member?.number}`;

  function begin(name: string, work: () => Promise<unknown>): void {
    if (action.busy) return;
    doing.value = name;
    void action.run(work);
  }

  const deeds: GroupDeeds = {
    action,
    perform: (deed) => begin(nameOf(deed), () => broker.call(`groups.${deed}`, { groupId: groupId() })),
    performOn(deed, member) {
      const about = { groupId: groupId(), number: member.number };
      begin(nameOf(deed, member), () =>
        deed === 'retry'
          ? broker.call('groups.retry', about)
          : broker.call(`groups.${deed}`, { ...about, seen: member.task?.sequence }),
      );
    },
    isDoing: (deed, member) => action.busy && doing.value === nameOf(deed, member),
  };
  provide(key, deeds);
  return deeds;
}

export function useGroupDeeds(): GroupDeeds {
  return inject(key) as GroupDeeds;
}

import { installSkill, removeSkills, searchSkills, updateSkill } from '../skills/installing';
import { skillPlaces } from '../skills/places';
import { saveSwitch } from '../skills/saved';
import type { HandlerFactory } from './context';

export const skillsHandlers: HandlerFactory<'skills'> = (services, caller) => {
  const { store, supervisor } = services;
  const { tenant } = caller.identity;

  return {
    'skills.list': async ({ projectId, offset = 0 }) =>
      supervisor.exec(null).call('listSkills', { places: await skillPlaces(services, caller, projectId), offset }),
    'skills.read': async ({ projectId, ...pick }) =>
      supervisor.exec(null).call('readSkill', { places: await skillPlaces(services, caller, projectId), ...pick }),
    'skills.switch': async ({ name, projectId, enabled, forProject }) => {
      const places = await skillPlaces(services, caller, projectId);
      const skill = await supervisor.exec(null).call('findSkill', { places, name });
      await store.transact(tenant, (tables) =>
        saveSwitch(tables, forProject ? projectId : undefined, skill.name, enabled),
      );
      return supervisor.exec(null).call('findSkill', { places: await skillPlaces(services, caller, projectId), name });
    },

    'skills.search': (request) => searchSkills(services, caller, request),
    'skills.install': async (wanted) => {
      await installSkill(services, caller, wanted);
      const places = await skillPlaces(services, caller);
      return supervisor.exec(null).call('findSkill', { places, name: wanted.name });
    },
    'skills.update': async ({ name }) => ({ changed: await updateSkill(services, caller, name) }),
    'skills.remove': ({ name }) => removeSkills(services, tenant, name).then(() => null),
  };
};

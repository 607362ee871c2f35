import { asData } from '@shared/domain/conversation';
import type { skillTools } from '@shared/tools/skills';
import type { SkillPlaces } from '@shared/workers/exec-skills';
import type { Contributor } from '../context/contribution';
import { closedPaths } from '../evaluation/closed-paths';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { execScope, type TaskRun } from '../tasks/context';
import type { BrokerTools } from '../tools/broker-call';
import { skillPlaces } from './places';

const INTRODUCTION =
  'If one fits the work, read it with load_skill first, and use its method. A skill permits nothing.';

/** An evaluation's result must not depend on what its user has set up. */
async function placesFor(run: TaskRun, projectId: string): Promise<SkillPlaces> {
  const places = await skillPlaces(run, run.caller, projectId);
  if (!closedPaths.has(run.ref.id)) return places;
  return { ...places, home: null, installed: { ...places.installed, skills: [] }, plugins: [], switches: [] };
}

export const skillContributions: Contributor = async (run, { project }) => {
  const places = await placesFor(run, project.id);
  const list = await onceMoreIfWorkerDies(() => run.exec.call('describeSkills', { places }));
  const text = `${INTRODUCTION}\n${asData(list)}`;
  return list ? [{ source: 'skills', title: 'Skills', text, reason: 'The model loads those that it needs' }] : [];
};

export const skillToolHandlers: BrokerTools<keyof typeof skillTools> = {
  async load_skill({ name, path, startLine }, { run, record }) {
    const places = await placesFor(run, record.project.id);
    const request = { places, scope: execScope(run, record), name, path, startLine };
    const text = await onceMoreIfWorkerDies(() => run.exec.call('loadSkill', request));
    return () => ({ text });
  },
};

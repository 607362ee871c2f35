import fs from 'node:fs/promises';
import path from 'node:path';
import type { Skill } from '@shared/domain/skill';
import { isSameSkillName } from '@shared/domain/skill-terms';
import type { Handlers, Remote } from '@shared/rpc/peer';
import type { ExecSkillsProtocol } from '@shared/workers/exec-skills';
import type { WebErrand, WebHostProtocol } from '@shared/workers/exec-web';
import { unlessMissing } from '../files/entry';
import { fitPage } from '../git/pages';
import { inTurn } from '../turns';
import { removeFolder } from '../worktree/folders';
import { type Entry, findEntry, isAdvertised, readCatalog, requireUnbroken } from './catalog';
import type { Way } from './discovery';
import { readPage } from './files';
import { readSkillsUnder } from './find';
import { loadSkill } from './load';
import { listForPrompt } from './prompt';

const PAGE_BYTES = 64 * 1024;
const NO_ROOM = 'The prompt has no room for it, so it is loaded only when you name it. Switch others off.';

const present = ({ body: _body, root: _root, pluginRoot: _pluginRoot, ...skill }: Entry): Skill => skill;

export function skillsHandlers(broker: Remote<WebHostProtocol>): Handlers<ExecSkillsProtocol> {
  const wayOf = ({ key, proxy, rules }: WebErrand): Way => ({
    rules,
    network: { proxy, announce: (departure) => broker.call('webAnnounce', { key, departure }) },
  });

  return {
    async listSkills({ places, offset }) {
      const entries = await readCatalog(places);
      const advertised = entries.filter(isAdvertised);
      for (const entry of advertised.slice(listForPrompt(advertised).listed))
        entry.warnings = [...entry.warnings, NO_ROOM];
      const skills = fitPage(entries.slice(offset).map(present), PAGE_BYTES);
      return { skills, next: offset + skills.length < entries.length ? offset + skills.length : null };
    },
    findSkill: async ({ places, name }) => present(findEntry(await readCatalog(places), name)),
    async readSkill({ places, ...pick }) {
      const entry = findEntry(await readCatalog(places), pick.name);
      requireUnbroken(entry);
      return readPage(entry, places, pick);
    },
    describeSkills: async ({ places }) => listForPrompt((await readCatalog(places)).filter(isAdvertised)).text,
    loadSkill: ({ places, scope, ...pick }) => inTurn(scope, () => loadSkill(places, scope, pick)),

    async searchSkillIndex({ route, site, query = '', name }) {
      const { index, entries } = await (await import('./discovery')).fetchIndex(wayOf(route), site);
      const words = query.toLowerCase().split(/\s+/);
      const matches = entries.filter((entry) =>
        name === undefined
          ? words.every((word) => `${entry.name} ${entry.description}`.toLowerCase().includes(word))
          : isSameSkillName(entry.name, name),
      );
      return { index, entries: fitPage(matches, PAGE_BYTES), total: matches.length };
    },
    async downloadSkill({ route, index, entry, folder }) {
      await (await import('./discovery')).downloadSkill(wayOf(route), index, entry, folder);
      return null;
    },
    holdsSkill: async ({ folder }) => (await readSkillsUnder(folder))[0]?.problem === null,
    async sweepSkills({ folder, keep }) {
      const doomed = ((await unlessMissing(fs.readdir(folder))) ?? []).filter((name) => !keep.includes(name));
      for (const name of keep.length > 0 ? doomed : ['.']) await removeFolder(path.join(folder, name));
      return null;
    },
  };
}

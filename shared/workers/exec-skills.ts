import type { PathPatterns } from '../domain/path-rules';
import type { Skill, SkillOffer, SkillPage } from '../domain/skill';
import type { ExecScope } from './exec';
import type { WebErrand } from './exec-web';

export interface InstalledSkill {
  name: string;
  /** The name of its folder. Each version has its own, so that one is whole before it takes another's place. */
  copyId: string;
  index: string;
  digest: string;
  time: string;
}

export interface SkillSwitch {
  name: string;
  enabled: boolean;
}

/** All that decides which skills there are. */
export interface SkillPlaces {
  project: { path: string; paths: PathPatterns } | null;
  home: string | null;
  installed: { folder: string; skills: InstalledSkill[] };
  plugins: { name: string; folder: string; skillFolders: string[] }[];
  /** The first that names a skill decides. */
  switches: SkillSwitch[];
}

export interface SkillPick {
  name: string;
  path?: string;
  startLine?: number;
}

export type IndexEntry = Omit<SkillOffer, 'standing'> & { type: string; url: string };

export interface ExecSkillsProtocol {
  listSkills(params: { places: SkillPlaces; offset: number }): { skills: Skill[]; next: number | null };
  /** The one that a name or an id stands for, in whatever state. */
  findSkill(params: { places: SkillPlaces; name: string }): Skill;
  readSkill(params: SkillPick & { places: SkillPlaces }): SkillPage;
  /** Names and descriptions for a prompt. Empty where there are none. */
  describeSkills(params: { places: SkillPlaces }): string;
  /** The result of `load_skill`. It also puts the skill's files where the task's commands can read them. */
  loadSkill(params: SkillPick & { places: SkillPlaces; scope: ExecScope }): string;

  /** With `name`, that entry alone. */
  searchSkillIndex(params: { route: WebErrand; site: string; query?: string; name?: string }): {
    index: string;
    entries: IndexEntry[];
    total: number;
  };
  /** Fills a new folder with a verified skill that can be loaded, or rejects. */
  downloadSkill(params: { route: WebErrand; index: string; entry: IndexEntry; folder: string }): null;
  /** Whether the folder still has a skill that can be loaded. */
  holdsSkill(params: { folder: string }): boolean;
  /** Deletes what the folder holds besides these. */
  sweepSkills(params: { folder: string; keep: string[] }): null;
}

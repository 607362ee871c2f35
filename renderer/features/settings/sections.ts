// What the settings page shows, and what its search goes by.
import { settingEntries, type SettingName, settingSections } from '@shared/domain/setting-table';
import { matchesWords } from '@shared/domain/task-board';
import type { Component } from 'vue';
import { messages } from '../../locales';
import ShortcutList from '../commands/ShortcutList.vue';
import McpServers from '../mcp/McpServers.vue';
import NotifyPanel from '../notify/NotifyPanel.vue';
import DebugMode from '../usage/DebugMode.vue';
import AboutPanel from './AboutPanel.vue';
import { choiceLabels } from './choices';
import DataArchives from './DataArchives.vue';
import DataUsage from './DataUsage.vue';
import DefaultModel from './DefaultModel.vue';
import EraseData from './EraseData.vue';
import PolicySummary from './PolicySummary.vue';
import RecordedFacts from './RecordedFacts.vue';
import RetentionPanel from './RetentionPanel.vue';
import WorktreeList from './WorktreeList.vue';

const [general, appearance, ...others] = settingSections;
export const pageSections = [general, appearance, 'keyboard', ...others] as const;
export type PageSection = (typeof pageSections)[number];

/** What is not a single value. An untitled one brings its own heading, or fills its section. */
export interface Panel {
  name: keyof typeof messages.en.settings.panels;
  section: PageSection;
  component: Component;
  untitled?: true;
}

const panels: Panel[] = [
  { name: 'shortcuts', section: 'keyboard', component: ShortcutList, untitled: true },
  { name: 'model', section: 'models', component: DefaultModel },
  { name: 'policy', section: 'permissions', component: PolicySummary },
  { name: 'worktrees', section: 'git', component: WorktreeList },
  { name: 'servers', section: 'mcp', component: McpServers, untitled: true },
  { name: 'channels', section: 'notify', component: NotifyPanel, untitled: true },
  { name: 'retention', section: 'privacy', component: RetentionPanel },
  { name: 'recorded', section: 'privacy', component: RecordedFacts },
  { name: 'debug', section: 'privacy', component: DebugMode, untitled: true },
  { name: 'usage', section: 'data', component: DataUsage },
  { name: 'archives', section: 'data', component: DataArchives },
  { name: 'erase', section: 'data', component: EraseData },
  { name: 'about', section: 'about', component: AboutPanel, untitled: true },
];

export interface SectionContent {
  section: PageSection;
  names: SettingName[];
  panels: Panel[];
}

const languages = Object.keys(messages) as (keyof typeof messages)[];

/** A query finds a setting by its name, or by its words in either language, whichever the window is in. */
export function contentOf(section: PageSection, query = ''): SectionContent {
  const matches = (wordsIn: (language: (typeof languages)[number]) => string[]): boolean =>
    matchesWords(
      query,
      ...languages.flatMap((language) => [messages[language].settings.sections[section], ...wordsIn(language)]),
    );
  const names = settingEntries.flatMap(([name, entry]) => (entry.section === section ? name : []));
  return {
    section,
    names: names.filter((name) =>
      matches((language) => [
        name,
        ...Object.values(messages[language].settings.entries[name]),
        ...Object.values(choiceLabels(name, language)),
      ]),
    ),
    panels: panels.filter(
      (panel) =>
        panel.section === section &&
        matches((language) => Object.values(messages[language].settings.panels[panel.name])),
    ),
  };
}

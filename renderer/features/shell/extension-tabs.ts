import type { Component } from 'vue';
import { t } from '../../locales';
import HookList from '../hooks/HookList.vue';
import McpServers from '../mcp/McpServers.vue';
import SkillList from '../skills/SkillList.vue';
import PluginList from '../plugins/PluginList.vue';
import WebTab from '../web/WebTab.vue';

interface ExtensionTab {
  /** As in the address: `/extensions?tab=NAME&project=ID`. */
  name: string;
  title(): string;
  /** It gets `projectId`, which is undefined for all projects, and is mounted anew when that changes. */
  component: Component;
}

export const extensionTabs: [ExtensionTab, ...ExtensionTab[]] = [
  { name: 'mcp', title: () => t('mcp.title'), component: McpServers },
  { name: 'skills', title: () => t('skills.title'), component: SkillList },
  { name: 'hooks', title: () => t('hooks.title'), component: HookList },
  { name: 'plugins', title: () => t('plugins.title'), component: PluginList },
  { name: 'web', title: () => t('web.title'), component: WebTab },
];

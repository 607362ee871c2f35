import { Blocks, Cpu, FlaskConical, Folders, Gauge, House, Inbox, ListChecks, ScrollText, Settings } from '@lucide/vue';
import type { Component } from 'vue';
import { t } from '../../locales';

interface TopPlace {
  name: string;
  address: string;
  icon: Component;
  title(): string;
  keys?: string;
}

export const workPlaces: TopPlace[] = [
  { name: 'home', address: '/', icon: House, title: () => t('nav.home'), keys: 'Alt+Shift+1' },
  { name: 'projects', address: '/projects', icon: Folders, title: () => t('nav.projects'), keys: 'Alt+Shift+2' },
  { name: 'tasks', address: '/tasks', icon: ListChecks, title: () => t('nav.tasks'), keys: 'Alt+Shift+3' },
  { name: 'approvals', address: '/approvals', icon: Inbox, title: () => t('centre.title'), keys: 'Alt+Shift+4' },
];

export const setUpPlaces: TopPlace[] = [
  { name: 'admin', address: '/admin', icon: Gauge, title: () => t('admin.title') },
  { name: 'audit', address: '/audit', icon: ScrollText, title: () => t('audit.title') },
  { name: 'evaluation', address: '/evaluation', icon: FlaskConical, title: () => t('evaluation.title') },
  { name: 'models', address: '/models', icon: Cpu, title: () => t('nav.models') },
  { name: 'extensions', address: '/extensions', icon: Blocks, title: () => t('frame.extensions') },
  { name: 'settings', address: '/settings', icon: Settings, title: () => t('nav.settings'), keys: 'Mod+,' },
];

export const topPlaces = [...workPlaces, ...setUpPlaces];

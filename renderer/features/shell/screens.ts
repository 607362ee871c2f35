import { Blocks, Cpu, FlaskConical, Folders, Gauge, House, Inbox, ListChecks, ScrollText, Settings } from '@lucide/vue';
import type { Component } from 'vue';
import type { RouteComponent, RouteLocation } from 'vue-router';
import { type messages, t } from '../../locales';
import AccessPage from '../access/AccessPage.vue';
import AdminPage from '../admin/AdminPage.vue';
import ApprovalsPage from '../approvals/ApprovalsPage.vue';
import AssetsPage from '../assets/AssetsPage.vue';
import AuditPage from '../audit/AuditPage.vue';
import EvaluationPage from '../evaluation/EvaluationPage.vue';
import GitPage from '../git/GitPage.vue';
import GroupPage from '../groups/GroupPage.vue';
import HomePage from '../home/HomePage.vue';
import LandingPage from '../landing/LandingPage.vue';
import PickerPage from '../landing/PickerPage.vue';
import ModelsPage from '../models/ModelsPage.vue';
import IndexPage from '../project-index/IndexPage.vue';
import ProjectPage from '../projects/ProjectPage.vue';
import ProjectsPage from '../projects/ProjectsPage.vue';
import SearchPage from '../search/SearchPage.vue';
import ProjectSettingsPage from '../settings/ProjectSettingsPage.vue';
import SettingsPage from '../settings/SettingsPage.vue';
import TasksPage from '../tasks/TasksPage.vue';
import TerminalPanel from '../terminal/TerminalPanel.vue';
import NoTaskPage from '../workbench/NoTaskPage.vue';
import TaskPage from '../workbench/TaskPage.vue';
import ExtensionsPage from './ExtensionsPage.vue';

interface Screen {
  /** Its parameters reach the page as props, unless `props` says otherwise. */
  path: string;
  page: RouteComponent | (() => Promise<RouteComponent>);
  props?(route: RouteLocation): object;
  /** With the terminal below it. */
  hasPanel?: boolean;
}

/** A screen that has a link, and a command in the palette. */
interface NamedScreen extends Screen {
  /** In the command's id, under which a user's own shortcut is stored, so it never changes. */
  name: string;
  keys?: string;
}

interface SidebarScreen extends NamedScreen {
  icon: Component;
  title(): string;
}

export interface ProjectScreen extends NamedScreen {
  name: keyof typeof messages.en.frame.places;
  /** Whether its tab takes the present task along, as `?task=`. */
  takesTask?: 'always' | 'withWorktree';
}

function withTask({ params, query }: RouteLocation): object {
  return { ...params, taskId: typeof query.task === 'string' ? query.task : undefined };
}

const withPane =
  (pane: 'plan' | 'changes') =>
  ({ params }: RouteLocation): object => ({ ...params, pane });

/** At the top of the sidebar. */
export const workScreens: SidebarScreen[] = [
  { name: 'home', path: '/', page: HomePage, icon: House, title: () => t('nav.home'), keys: 'Alt+Shift+1' },
  {
    name: 'projects',
    path: '/projects',
    page: ProjectsPage,
    icon: Folders,
    title: () => t('nav.projects'),
    keys: 'Alt+Shift+2',
  },
  {
    name: 'tasks',
    path: '/tasks',
    page: TasksPage,
    icon: ListChecks,
    title: () => t('nav.tasks'),
    keys: 'Alt+Shift+3',
  },
  {
    name: 'approvals',
    path: '/approvals',
    page: ApprovalsPage,
    icon: Inbox,
    title: () => t('centre.title'),
    keys: 'Alt+Shift+4',
  },
];

/** At its foot. */
export const setUpScreens: SidebarScreen[] = [
  { name: 'admin', path: '/admin', page: AdminPage, icon: Gauge, title: () => t('admin.title') },
  { name: 'audit', path: '/audit', page: AuditPage, icon: ScrollText, title: () => t('audit.title') },
  {
    name: 'evaluation',
    path: '/evaluation',
    page: EvaluationPage,
    icon: FlaskConical,
    title: () => t('evaluation.title'),
  },
  { name: 'models', path: '/models', page: ModelsPage, icon: Cpu, title: () => t('nav.models') },
  { name: 'extensions', path: '/extensions', page: ExtensionsPage, icon: Blocks, title: () => t('frame.extensions') },
  {
    name: 'settings',
    path: '/settings',
    page: SettingsPage,
    icon: Settings,
    title: () => t('nav.settings'),
    keys: 'Mod+,',
  },
];

/** A project's tabs. Their paths go on from `/projects/:projectId`. */
export const projectScreens: ProjectScreen[] = [
  { name: 'overview', path: '', page: ProjectPage, keys: 'Alt+1' },
  { name: 'plan', path: '/plan', page: NoTaskPage, props: withPane('plan'), keys: 'Alt+2' },
  { name: 'changes', path: '/changes', page: NoTaskPage, props: withPane('changes'), keys: 'Alt+3' },
  {
    name: 'code',
    path: '/code',
    page: () => import('../code/CodePage.vue'),
    hasPanel: true,
    takesTask: 'withWorktree',
    keys: 'Alt+4',
  },
  { name: 'search', path: '/search', page: SearchPage, takesTask: 'withWorktree', keys: 'Alt+5' },
  {
    name: 'terminal',
    path: '/terminal',
    page: TerminalPanel,
    props: withTask,
    takesTask: 'withWorktree',
    keys: 'Alt+6',
  },
  { name: 'git', path: '/git', page: GitPage, hasPanel: true, keys: 'Alt+7' },
  { name: 'index', path: '/index', page: IndexPage, keys: 'Alt+8' },
  { name: 'assets', path: '/assets', page: AssetsPage, props: withTask, takesTask: 'always', keys: 'Alt+9' },
  { name: 'settings', path: '/settings', page: ProjectSettingsPage, keys: 'Alt+0' },
];

/** Reached only from other screens. */
const innerScreens: Screen[] = [
  { path: '/tasks/:taskId', page: TaskPage },
  { path: '/groups/:groupId', page: GroupPage },
  { path: '/access/:projectId', page: AccessPage },
  { path: '/projects/:projectId/landings', page: PickerPage },
  { path: '/projects/:projectId/landings/:landingId', page: LandingPage },
];

export const screens: Screen[] = [
  ...workScreens,
  ...setUpScreens,
  ...projectScreens.map((screen) => ({ ...screen, path: `/projects/:projectId${screen.path}` })),
  ...innerScreens,
];

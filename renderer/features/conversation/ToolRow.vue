<script setup lang="ts">
import { asPlace } from '@shared/domain/places';
import type { Task } from '@shared/domain/task';
import type { ToolName } from '@shared/tools';
import {
  ArrowUpRight,
  CircleStop,
  ClipboardList,
  FileDiff,
  FileMinus,
  FilePen,
  FilePlus,
  FileText,
  Folder,
  GitBranch,
  Globe,
  ListChecks,
  MessageCircleQuestionMark,
  ScanSearch,
  Search,
  SquareTerminal,
  Telescope,
  Undo2,
  Wrench,
} from '@lucide/vue';
import { type Component, computed, inject } from 'vue';
import { messages, t } from '../../locales';
import { formatDuration } from '../../locales/format';
import { translate } from '../../locales/received';
import { placeLinkerKey } from '../../ui/markdown';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import type { EntryOf } from './entries';
import LinkedText from './LinkedText.vue';
import RunRow from './RunRow.vue';

const icons: Partial<Record<string, Component>> = {
  list_directory: Folder,
  read_file: FileText,
  load_skill: FileText,
  search_text: Search,
  search_symbols: Search,
  find_references: Search,
  get_project_summary: Folder,
  get_git_status: GitBranch,
  get_git_diff: GitBranch,
  get_git_log: GitBranch,
  get_command_output: SquareTerminal,
  get_diagnostics: ListChecks,
  create_file: FilePlus,
  edit_file: FilePen,
  apply_patch: FileDiff,
  delete_file: FileMinus,
  rename_file: FilePen,
  restore_file: Undo2,
  run_command: SquareTerminal,
  run_check: ListChecks,
  stop_process: CircleStop,
  ask_user: MessageCircleQuestionMark,
  submit_plan: ClipboardList,
  submit_review: ScanSearch,
  research: Telescope,
  web_fetch: Globe,
  web_search: Globe,
} satisfies Partial<Record<ToolName, Component>>;

/** Their subject is one file, which is still there afterwards. */
const fileTools = new Set<string>(['read_file', 'create_file', 'edit_file', 'apply_patch'] satisfies ToolName[]);

const { entry } = defineProps<{ task: Task; entry: EntryOf<'tool'> }>();
/** A model can name a tool that does not exist. */
const known = computed(() =>
  Object.hasOwn(messages.en.tools, entry.tool) ? (entry.tool as keyof typeof messages.en.tools) : null,
);
const progress = computed(() => (entry.runs.some((run) => run.progress === 'failed') ? 'failed' : entry.progress));
const addressOf = inject(placeLinkerKey, null);
const address = computed(() => {
  const place =
    fileTools.has(entry.tool) && entry.progress === 'passed' && !entry.subject.includes(', ') && asPlace(entry.subject);
  return place && addressOf?.(place);
});
</script>

<template>
  <div class="call" :class="{ nested: entry.depth }" :style="{ '--depth': entry.depth }">
    <UiDisclosure class="grow">
      <template #summary>
        <UiSpinner v-if="progress === 'running'" class="muted" />
        <component :is="(known && icons[known]) ?? Wrench" v-else class="muted" />
        <span class="muted" :class="known ? 'fixed' : 'truncate'">{{ known ? t(`tools.${known}`) : entry.tool }}</span>
        <code class="truncate">{{ entry.subject }}</code>
        <span v-if="entry.runs.some((run) => run.denials)" class="toned small fixed" data-tone="warning">
          {{ t('sandbox.blocked') }}
        </span>
        <span v-else-if="progress === 'failed'" class="toned small fixed" data-tone="danger">{{
          t('progress.failed')
        }}</span>
        <span v-else-if="progress === 'stopped'" class="muted small fixed">{{ t('progress.stopped') }}</span>
      </template>
      <div class="stack details">
        <p class="muted small verbatim">
          <code>{{ entry.tool }} <LinkedText :text="entry.subject" :is-path="Boolean(address)" /></code>
          <template v-if="entry.result"> · {{ formatDuration(entry.result.durationMs) }}</template>
        </p>
        <p v-if="entry.reason" class="verbatim"><LinkedText :text="entry.reason" /></p>
        <RunRow v-for="run in entry.runs" :key="run.runId" :task :run />
        <p v-if="entry.result?.error" class="toned verbatim" data-tone="danger">
          {{ translate(entry.result.error.message) }} <code>{{ entry.result.error.code }}</code>
        </p>
        <pre
          v-else-if="entry.result?.preview"
          class="block"
          tabindex="0"
        ><LinkedText :text="entry.result.preview" /></pre>
      </div>
    </UiDisclosure>
    <a
      v-if="address"
      class="row item muted open"
      :href="address"
      :aria-label="t('references.open', { path: entry.subject })"
      :title="t('references.open', { path: entry.subject })"
      ><ArrowUpRight
    /></a>
  </div>
</template>

<style scoped>
.call {
  display: flex;
  gap: 8px;
}

.open {
  flex: none;
  width: auto;
  height: 26px;
  margin-right: -6px;
  padding-inline: 6px;
}

.nested {
  margin-left: calc(7px + (var(--depth) - 1) * 23px);
  padding-left: 15px;
  border-left: 1px solid var(--border);
}

.details {
  gap: 6px;
  margin-left: 7px;
  padding-left: 15px;
  border-left: 1px solid var(--border);
}
</style>

<script setup lang="ts">
import type { Review } from '@shared/domain/review';
import type { Task } from '@shared/domain/task';
import UiMarkdown from '../../ui/UiMarkdown.vue';
import ReviewCoverage from '../modes/ReviewCoverage.vue';
import SuggestedPatch from '../modes/SuggestedPatch.vue';
import FindingText from './FindingText.vue';
import ReviewNotes from './ReviewNotes.vue';
import { useChangeView } from './store';

defineProps<{ task: Task; review: Review }>();
const view = useChangeView();
</script>

<template>
  <UiMarkdown :text="review.summary" />
  <ReviewCoverage :task :review />
  <ReviewNotes :review />
  <ul v-if="review.findings.length" class="stack">
    <li v-for="(finding, index) in review.findings" :key="index" class="finding">
      <FindingText :finding>
        <button
          v-if="task.changes.some((change) => change.path === finding.path)"
          class="link code truncate"
          @click="view.show({ path: finding.path, line: finding.line })"
        >
          {{ finding.path }}:{{ finding.line }}
        </button>
        <code v-else class="muted truncate">{{ finding.path }}:{{ finding.line }}</code>
      </FindingText>
      <SuggestedPatch v-if="finding.patch" :patch="finding.patch" :path="finding.path" :line="finding.line" />
    </li>
  </ul>
</template>

<style scoped>
.finding {
  padding-top: 10px;
  border-top: 1px solid var(--border);
}
</style>

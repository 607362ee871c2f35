<script setup lang="ts">
import { GitCommitHorizontal, GitMerge, Search, X } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { useRoute } from 'vue-router';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import UiSplit from '../../ui/UiSplit.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useSettled } from '../search/settled';
import CommitView from './CommitView.vue';
import { nameOf, shortId, useDesk } from './desk';
import { refTones, useHistory } from './history';

/** A search reads the whole history, so it waits for a pause in the typing. */
const TYPING_MS = 250;
const NEAR_END_PX = 2000;

const desk = useDesk();
const { historyOf } = desk;
const route = useRoute();
const [typed, wanted] = [ref(''), ref<string>()];
const query = useSettled(() => typed.value.trim(), TYPING_MS);
const { log, more, loadMore } = useHistory(desk, () => query.value);
const chosen = computed(() => wanted.value ?? log.value?.commits[0]?.id);

watch([query, historyOf], () => (wanted.value = undefined));
watch(
  () => route.query.commit,
  (id) => typeof id === 'string' && (wanted.value = id),
  { immediate: true },
);

function onScroll({ target }: Event): void {
  const { scrollHeight, scrollTop, clientHeight } = target as HTMLElement;
  if (log.value?.next && !more.error && scrollHeight - scrollTop - clientHeight < NEAR_END_PX) void loadMore();
}
</script>

<template>
  <UiSplit name="git.history" :initial="38" :min="24" :max="60">
    <template #first>
      <div class="fill">
        <div class="row git-bar">
          <UiSpinner v-if="(log.loading && log.value) || more.busy" /><Search v-else class="muted" />
          <input
            v-model="typed"
            class="grow git-filter"
            type="search"
            maxlength="200"
            :aria-label="t('git.history.search')"
            :placeholder="t('git.history.search')"
          />
          <template v-if="historyOf">
            <UiBadge tone="accent" class="truncate">{{ nameOf(historyOf) }}</UiBadge>
            <UiButton variant="quiet" :icon="X" :label="t('git.history.backToCurrent')" @click="historyOf = ''" />
          </template>
        </div>
        <UiResource v-slot="{ value: { commits } }" :of="log">
          <UiEmpty
            v-if="commits.length === 0"
            :icon="GitCommitHorizontal"
            :title="t(query ? 'git.history.noMatch' : 'git.history.empty')"
          />
          <UiVirtualList
            v-else
            v-slot="{ item }"
            class="git-list"
            :items="commits"
            :row-height="46"
            :key-of="({ id }) => id"
            :label="t('git.history.commits')"
            @scroll.passive="onScroll"
          >
            <div class="row git-row">
              <button
                type="button"
                class="stack commit"
                :aria-current="item.id === chosen"
                @click="wanted = item.id"
                @focus="wanted = item.id"
              >
                <span class="row about">
                  <span class="grow truncate" :title="item.subject">{{ item.subject }}</span>
                  <span
                    v-if="item.refs[0]"
                    class="row fixed refs"
                    :title="item.refs.map(({ name }) => name).join(', ')"
                  >
                    <UiBadge :tone="refTones[item.refs[0].kind]" class="first-ref"
                      ><span class="truncate">{{ item.refs[0].name }}</span></UiBadge
                    >
                    <UiBadge v-if="item.refs.length > 1">+{{ item.refs.length - 1 }}</UiBadge>
                  </span></span
                >
                <span class="row muted small about">
                  <GitMerge v-if="item.parents.length > 1" role="img" :aria-label="t('git.history.merge')" />
                  <code class="fixed">{{ shortId(item.id) }}</code>
                  <span class="truncate">{{ item.author }}</span>
                  <span class="fixed">{{ formatAge(item.time) }}</span>
                </span>
              </button>
            </div>
          </UiVirtualList>
          <UiError v-if="more.error" :error="more.error"
            ><UiButton @click="loadMore">{{ t('common.retry') }}</UiButton></UiError
          >
        </UiResource>
      </div>
    </template>
    <template #second><CommitView v-if="chosen" :id="chosen" /></template>
  </UiSplit>
</template>

<style scoped>
.commit {
  align-items: stretch;
  justify-content: center;
  gap: 0;
}

.about {
  gap: 6px;
}

.refs {
  gap: 3px;
}

.first-ref {
  max-width: 130px;
}
</style>

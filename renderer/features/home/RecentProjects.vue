<script setup lang="ts">
import { Folder, X } from '@lucide/vue';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useProjects } from '../projects/store';
import HomeSection from './HomeSection.vue';

const SHOWN = 6;
const projects = useProjects();
</script>

<template>
  <HomeSection :title="t('home.recentProjects')" all="/projects" :total="projects.list.value?.length" :shown="SHOWN">
    <UiResource v-slot="{ value: items }" :of="projects.list">
      <div class="group home-list">
        <UiEmpty v-if="items.length === 0" :title="t('projects.none')" :hint="t('projects.noneHint')" />
        <UiVirtualList
          v-else
          v-slot="{ item: project }"
          :items="items.slice(0, SHOWN)"
          :row-height="44"
          :key-of="({ id }) => id"
          :label="t('home.recentProjects')"
        >
          <div class="entry">
            <button class="item project" :title="project.path" @click="projects.openOrExplain(project.path)">
              <Folder class="muted" />
              <span class="truncate medium">{{ project.name }}</span>
              <time class="muted small" :datetime="project.openedAt">{{ formatAge(project.openedAt) }}</time>
              <span class="truncate muted small path">{{ project.path }}</span>
            </button>
            <UiButton
              class="remove"
              variant="quiet"
              :icon="X"
              :label="t('projectRemoval.action', { name: project.name })"
              needs="configure"
              @click="projects.dialog = { kind: 'remove', project }"
            />
          </div>
        </UiVirtualList>
      </div>
    </UiResource>
  </HomeSection>
</template>

<style scoped>
.entry {
  position: relative;
  height: 100%;
}

.entry > .project {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  align-content: center;
  align-items: center;
  column-gap: 8px;
  height: 100%;
  line-height: 1.35;
}

.path {
  grid-column: 2 / -1;
}

.remove {
  position: absolute;
  top: 8px;
  right: 4px;
}

.entry:not(:hover, :focus-within) .remove,
.entry:is(:hover, :focus-within) time {
  opacity: 0;
}
</style>

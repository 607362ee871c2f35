<script setup lang="ts">
import { type RouteLocationRaw, RouterLink } from 'vue-router';
import { t } from '../../locales';
import UiBoundary from '../../ui/UiBoundary.vue';

/** `all` is where the `total` items are, of which the section shows `shown`. */
const { total = 0, shown = 0 } = defineProps<{
  title: string;
  all?: RouteLocationRaw;
  total?: number;
  shown?: number;
}>();
</script>

<template>
  <section class="stack section" :aria-label="title">
    <div class="row">
      <h2 class="grow">{{ title }}</h2>
      <RouterLink v-if="all && total > shown" class="link small" :to="all">
        {{ t('homePage.showAll', { count: total }) }}
      </RouterLink>
    </div>
    <UiBoundary><slot /></UiBoundary>
  </section>
</template>

<style>
/* A main column and a narrow one, which goes below it where there is no room. */
.two-columns {
  display: flex;
  flex-wrap: wrap;
  align-items: flex-start;
  gap: 24px 28px;

  & > .stack {
    flex: 1 1 320px;
    gap: 22px;
  }

  & > .stack:first-child {
    flex: 100 1 500px;
  }
}

.home-list {
  padding: 4px;

  & .item {
    height: 32px;
    padding-inline: 8px;
  }

  & time {
    flex: none;
    min-width: 54px;
    text-align: end;
  }
}
</style>

<style scoped>
.stack.section {
  gap: 8px;
}
</style>

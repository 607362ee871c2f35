<script setup lang="ts">
import { RouterView } from 'vue-router';
import UiLater from '../../ui/UiLater.vue';
import UiSplit from '../../ui/UiSplit.vue';
import BottomPanel from '../panel/BottomPanel.vue';
import { useFinder } from '../search/store';
import { useLayout } from '../shell/layout';

// A project's page with the terminal below it.
const [finder, layout] = [useFinder(), useLayout()];
</script>

<template>
  <UiSplit
    name="panel"
    stacked
    :initial="68"
    :min="15"
    :max="85"
    :collapsed="!layout.panel.open || layout.panel.tab !== 'terminal'"
  >
    <template #first
      ><UiLater> <RouterView /> </UiLater
    ></template>
    <template #second><BottomPanel v-if="finder.where" v-bind="finder.where" /></template>
  </UiSplit>
</template>

<script setup lang="ts">
import type { CodeSymbol } from '@shared/domain/search';
import { Box, Braces, Equal, FlaskConical, Hash, KeyRound, Package, Parentheses, Route, Type } from '@lucide/vue';
import type { Component } from 'vue';
import { t } from '../../locales';

defineProps<{ kind: CodeSymbol['kind'] }>();
const icons: Record<CodeSymbol['kind'], Component> = {
  class: Box,
  interface: Braces,
  type: Type,
  function: Parentheses,
  method: Parentheses,
  constant: Equal,
  module: Package,
  test: FlaskConical,
  route: Route,
  heading: Hash,
  key: KeyRound,
};
</script>

<template>
  <span class="row fixed muted" role="img" :title="t(`search.kinds.${kind}`)"><component :is="icons[kind]" /></span>
</template>

<style scoped>
.lucide {
  width: 13px;
  height: 13px;
}
</style>

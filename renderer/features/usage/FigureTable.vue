<script setup lang="ts">
import { RouterLink } from 'vue-router';
import type { FigureRow } from './figures';

/** The columns after the first `textColumns` hold numbers. */
const { textColumns = 1 } = defineProps<{
  label: string;
  headings: string[];
  rows: FigureRow[];
  textColumns?: number;
}>();
</script>

<template>
  <div class="frame">
    <table class="small" :aria-label="label">
      <thead>
        <tr>
          <th
            v-for="(heading, column) in headings"
            :key="column"
            class="muted medium"
            :class="{ figure: column >= textColumns }"
          >
            {{ heading }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="row in rows" :key="row.key" :class="row.kind" :title="row.hint">
          <td v-for="(cell, column) in row.cells" :key="column" :class="column < textColumns ? 'truncate' : 'figure'">
            <RouterLink v-if="row.to && column === 0" class="link" :to="row.to">{{ cell }}</RouterLink>
            <button v-else-if="row.open && column === 0" type="button" class="link" @click="row.open">
              {{ cell }}
            </button>
            <template v-else>{{ cell }}</template>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.frame {
  flex: none;
  overflow-x: auto;
}

table {
  width: 100%;
  border-collapse: collapse;
}

th,
td {
  max-width: 220px;
  padding: 5px 8px;
  border-bottom: 1px solid var(--border);
  text-align: left;
  white-space: nowrap;
}

.figure {
  text-align: right;
  font-variant-numeric: tabular-nums;
}

.total {
  font-weight: 600;
}

.failed {
  color: var(--danger);
}
</style>

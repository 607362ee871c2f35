<script setup lang="ts">
import { DialogContent, DialogDescription, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui';
import { useTemplateRef } from 'vue';

const { width = 460 } = defineProps<{ title: string; description: string; width?: number }>();
const emit = defineEmits<{ close: [] }>();
const body = useTemplateRef('body');

function focusPreferred(event: Event): void {
  const preferred = body.value?.querySelector<HTMLElement>('[autofocus], input:checked');
  if (!preferred) return;
  event.preventDefault();
  preferred.focus();
}
</script>

<template>
  <DialogRoot open @update:open="emit('close')">
    <DialogPortal>
      <DialogOverlay class="dialog-scrim">
        <DialogContent class="dialog" :style="{ width: `${width}px` }" @open-auto-focus="focusPreferred">
          <header class="stack tight">
            <DialogTitle>{{ title }}</DialogTitle>
            <DialogDescription class="muted">{{ description }}</DialogDescription>
          </header>
          <div ref="body" class="stack dialog-body"><slot /></div>
          <footer class="row"><slot name="actions" /></footer>
        </DialogContent>
      </DialogOverlay>
    </DialogPortal>
  </DialogRoot>
</template>

<style>
.dialog-scrim {
  position: fixed;
  inset: 0;
  z-index: 20;
  display: flex;
  align-items: center;
  justify-content: center;
  padding: 24px;
  background: var(--scrim);
}

.dialog {
  display: flex;
  flex-direction: column;
  max-width: 100%;
  max-height: 100%;
  border: 1px solid var(--border);
  border-radius: 12px;
  outline: none;
  background: var(--raised);
  box-shadow: var(--shadow-high);
  overflow-wrap: anywhere;

  & > header {
    padding: 18px 20px 12px;
  }

  & > header h2 {
    font-size: var(--text-lg);
  }

  & > footer {
    justify-content: flex-end;
    padding: 14px 20px 18px;
  }
}

.dialog-body {
  --gap: 12px;
  padding: 3px 20px;
  overflow: auto;
  scrollbar-width: thin;

  &:empty {
    display: none;
  }
}
</style>

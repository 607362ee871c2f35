<script setup lang="ts">
import {
  File,
  FileArchive,
  FileBraces,
  FileCode,
  FileCog,
  FileImage,
  FileLock,
  FileSpreadsheet,
  FileTerminal,
  FileText,
  FileType,
  FlaskConical,
} from '@lucide/vue';
import { type Component, computed } from 'vue';
import type { Tone } from '../../ui/tone';
import { nameOf } from './tree-rows';

const { path } = defineProps<{ path: string }>();

/** The first that matches counts. */
const looks: [RegExp, Component, Tone][] = [
  [/[._](test|spec)\.\w+$|^test_.*\.py$/, FlaskConical, 'success'],
  [/[.-]lock(\.\w+)?$|^go\.sum$/, FileLock, 'neutral'],
  [/\.json[c5l]?$/, FileBraces, 'warning'],
  [/\.(ya?ml|toml|ini|cfg|conf|xml|gradle|mod)$|^\.\w|^(docker|make)file/, FileCog, 'neutral'],
  [
    /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kts?|[ch](pp)?|cc|cs|rb|php|swift|scala|lua|sql|html?)$/,
    FileCode,
    'accent',
  ],
  [/\.(s?css|less|[ot]tf|woff2?)$/, FileType, 'danger'],
  [/\.(sh|bash|zsh|fish|ps1|bat|cmd)$/, FileTerminal, 'success'],
  [/\.(mdx?|txt|rst|adoc|pdf|log)$|^licen[cs]e/, FileText, 'neutral'],
  [/\.(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/, FileImage, 'danger'],
  [/\.([ct]sv|xlsx?)$/, FileSpreadsheet, 'success'],
  [/\.(zip|tar|t?gz|bz2|xz|7z|jar)$/, FileArchive, 'warning'],
];
const look = computed(() => looks.find(([names]) => names.test(nameOf(path).toLowerCase())));
</script>

<template><component :is="look?.[1] ?? File" class="toned" :data-tone="look?.[2] ?? 'neutral'" /></template>

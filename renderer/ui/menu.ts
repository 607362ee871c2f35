import type { Component } from 'vue';

export interface MenuItem {
  icon: Component;
  label: string;
  /** For a disabled item, the reason. */
  hint: string;
  disabled?: boolean;
  choose: () => void;
}

import type { Revealed } from '@shared/domain/files';
import { h, render } from 'vue';
import UiPathOffer from './UiPathOffer.vue';

function offerPath(path: string, why: 'noDesktop' | 'noClipboard'): void {
  const holder = document.createElement('div');
  render(h(UiPathOffer, { path, why, onClose: () => render(null, holder) }), holder);
}

/** Takes the broker's answer to a request to reveal. Where no file manager could open, it offers the path. */
export async function reveal(request: Promise<Revealed>): Promise<void> {
  const { path, opened } = await request;
  if (!opened) offerPath(path, 'noDesktop');
}

/** A page that is served over plain HTTP from another machine has no clipboard. */
export async function copyPath(path: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(path);
  } catch {
    offerPath(path, 'noClipboard');
  }
}

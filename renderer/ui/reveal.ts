import type { Revealed } from '@shared/domain/files';
import { h, render } from 'vue';
import { copyText } from './clipboard';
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

export function copyPath(path: string): void {
  if (!copyText(path)) offerPath(path, 'noClipboard');
}

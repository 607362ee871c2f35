import type { Hunk } from '@shared/domain/changes';
import type { editor } from 'monaco-editor/editor';
import { onScopeDispose, ref } from 'vue';

/** Room above what is scrolled to, in pixels, so that it does not look cut off. */
const REVEAL_MARGIN_PX = 38;

export interface Span {
  top: number;
  bottom: number;
}

export interface Viewport {
  /** These two are in pixels from the editor's top, and follow its scrolling. */
  spanOfHunk(hunk: Hunk): Span;
  spanOfLine(line: number): Span;
  /** Scrolls, unless all of the span is in sight. */
  reveal(span: Span): void;
  scrollBy(pixels: number): void;
}

export function useViewport(viewer: editor.ICodeEditor): Viewport {
  const moves = ref(0);
  const listeners = [viewer.onDidScrollChange, viewer.onDidContentSizeChange, viewer.onDidChangeHiddenAreas].map(
    (listen) => listen(() => moves.value++),
  );
  onScopeDispose(() => listeners.forEach((listener) => listener.dispose()));

  function onScreen(top: number, bottom: number): Span {
    void moves.value;
    return { top: top - viewer.getScrollTop(), bottom: bottom - viewer.getScrollTop() };
  }

  function scrollBy(pixels: number): void {
    viewer.setScrollTop(viewer.getScrollTop() + pixels);
  }

  return {
    // From the line before to the line after, to take in the removed lines that are drawn between lines.
    spanOfHunk({ newStart, newLines }) {
      const next = newStart + newLines;
      const endsFile = newLines === 0 || next > (viewer.getModel()?.getLineCount() ?? 0);
      return onScreen(
        newStart > 1 ? viewer.getBottomForLineNumber(newStart - 1) : 0,
        endsFile ? viewer.getContentHeight() : viewer.getTopForLineNumber(next),
      );
    },
    spanOfLine: (line) => onScreen(viewer.getTopForLineNumber(line), viewer.getBottomForLineNumber(line)),
    reveal({ top, bottom }) {
      const below = bottom - viewer.getLayoutInfo().height;
      if (top < 0) scrollBy(top - REVEAL_MARGIN_PX);
      else if (below > 0) scrollBy(Math.min(top, below + REVEAL_MARGIN_PX));
    },
    scrollBy,
  };
}

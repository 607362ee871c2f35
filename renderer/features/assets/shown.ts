import type { Asset } from '@shared/api/assets';
import type { AssetKind } from '@shared/domain/asset-terms';
import {
  BookText,
  ClipboardList,
  FileChartColumn,
  FileDiff,
  FlaskConical,
  MessagesSquare,
  Paperclip,
  ScanSearch,
  ScrollText,
  SquareTerminal,
} from '@lucide/vue';
import type { Component } from 'vue';
import { t } from '../../locales';

/** The whole task is previewed and exported as an asset is. */
export type ShownAsset = Omit<Asset, 'kind'> & { kind: AssetKind | 'wholeTask' };

export const assetIcons: Record<ShownAsset['kind'], Component> = {
  wholeTask: BookText,
  plan: ClipboardList,
  answers: MessagesSquare,
  report: FileChartColumn,
  patch: FileDiff,
  tests: FlaskConical,
  review: ScanSearch,
  attachment: Paperclip,
  brokerLog: ScrollText,
  log: SquareTerminal,
};

export const titleOf = ({ label, kind }: ShownAsset): string => label || t(`assets.kinds.${kind}`);

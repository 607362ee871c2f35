import type { git as english } from '../en/git';

export const git: typeof english = {
  git: {
    onBranch: '当前分支 {name}',
    detachedAt: '不在任何分支上，位于 {name}',
    operation: {
      rebase: '变基中',
      merge: '合并中',
      'cherry-pick': '拣选中',
      revert: '还原中',
      am: '应用补丁中',
      bisect: '二分查找中',
    },
  },
};

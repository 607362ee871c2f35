export const git = {
  git: {
    onBranch: 'On branch {name}',
    detachedAt: 'On no branch, at {name}',
    operation: {
      rebase: 'Rebasing',
      merge: 'Merging',
      'cherry-pick': 'Cherry-picking',
      revert: 'Reverting',
      am: 'Applying patches',
      bisect: 'Bisecting',
    },
  },
};

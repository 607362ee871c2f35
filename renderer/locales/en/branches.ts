export const branches = {
  waysOut: {
    menu: 'Other ways to take the change',
    export: 'Save as a patch',
    exportHint: 'The accepted part, as a file for git apply',
    nothingToExport: 'No part of the change is accepted any more.',
    commit: 'Commit…',
    commitHint: "On the task's branch, or cherry-picked onto yours",
    noBranch: 'This task works in place, so it has no branch',
  },
  commit: {
    title: 'Commit the accepted change',
    description: 'Your own uncommitted work stays out of the commit, and nothing is pushed.',
    message: 'Commit message',
    author: 'By {author}',
    redraft: 'Discard my edits',
    destination: 'What happens to the commit',
    detachedHead: 'the detached HEAD',
    ways: {
      commit: {
        label: "Commit on the task's branch",
        hint: 'It goes on {branch}, and the task stays open.',
        confirm: 'Commit',
      },
      keep: {
        label: 'Keep the branch and finish',
        hint: 'The task ends, and {branch} stays for you to merge or push.',
        confirm: 'Commit and finish',
      },
      cherryPick: {
        label: 'Cherry-pick onto {current}',
        hint: 'The task ends, and your branch and your files get the change.',
        confirm: 'Commit and cherry-pick',
      },
    },
    replaces: "It replaces the task's earlier commit, {id}.",
    leavesOut: 'The task started from uncommitted work of yours. Nothing has checked the change without it.',
    skipped: {
      hooks: "Your repository's commit hooks do not run.",
      signing: 'The commit is not signed, although your git settings ask for that.',
    },
    states: {
      committed: 'Committed on {branch} as {id}',
      kept: 'Kept the branch {branch} at {id}',
      picked: 'Cherry-picked onto {branch} as {id}',
    },
    outdated: 'It no longer matches what you accept. Commit again to replace it.',
    rollbackLeavesCommit: 'A rollback undoes it in your files, and leaves the commit.',
    rolledBack: 'The commit is still there. Your files hold its undoing as uncommitted edits.',
    cutShort: 'The cherry-pick was cut short. The change is in your files, but not yet on your branch.',
    finish: 'Finish the cherry-pick',
    discardEffect: 'The task ends, and its worktree is removed. The branch {branch} stays, with its commit.',
  },
};

import type { TextQuery } from '@shared/domain/search';

export interface Mix {
  /** Each has a literal of three characters or more. */
  literal: TextQuery[];
  other: TextQuery[];
  symbols: string[];
  files: string[];
  requests: string[];
}

const plain = (...queries: string[]) => queries.map((query) => ({ query }));
const anyCase = (...queries: string[]) => queries.map((query) => ({ query, ignoreCase: true }));
const words = (...queries: string[]) => queries.map((query) => ({ query, wholeWord: true }));
const regexes = (...queries: string[]) => queries.map((query) => ({ query, regex: true }));

const other = [...plain('@@', '中'), ...regexes('[A-Z]{25}', '\\d{4}-\\d\\d-\\d\\d')];

/** In each group the rare come first. */
export const linux: Mix = {
  literal: [
    ...plain('tcp_v4_syn_recv_sock', 'ext4_da_write_begin', 'no_such_name_anywhere', 'Out of memory: ', '内存屏障'),
    ...plain('copy_from_user_nofault', 'kmem_cache_create', 'schedule_timeout', 'copy_to_user', 'spin_lock_irqsave'),
    ...anyCase('hugetlb_cgroup', 'use-after-free', 'deadlock'),
    ...words('vfs_read', 'jiffies_64'),
    ...regexes(
      'SYSCALL_DEFINE\\d\\(open',
      'rcu_(read|barrier)_\\w+_bh',
      'struct\\s+xfs_\\w+_ops',
      'devm_\\w+_get_optional\\(',
    ),
  ],
  other,
  symbols: ['tcp_sendmsg', 'task_struct', 'kmalloc', 'init', 'ext4_da_'],
  files: ['tcp_input', 'sched/core', 'drmatomic', 'k', 'i915 gem mman'],
  requests: [
    'The TCP retransmission timer fires too early after a zero window probe',
    'ext4 reports a corrupted extent tree after an online resize, in ext4_ext_check_inode',
    'USB audio devices lose their volume setting after resuming from suspend',
  ],
};

export const typescript: Mix = {
  literal: [
    ...plain('requestIdleCallback', 'timingSafeEqual', 'no_such_name_anywhere', 'is not a function', '没有找到'),
    ...plain('AbortController', 'encodeURIComponent', 'setTimeout', 'Promise.all', 'JSON.stringify'),
    ...anyCase('race condition', 'backoff', 'deprecated'),
    ...words('debounce', 'WeakMap'),
    ...regexes('class \\w+Error extends', 'process\\.(exit|kill)\\(', 'new\\s+Intl\\.\\w+', 'TODO.*remove'),
  ],
  other,
  symbols: ['Logger', 'deepCopy', 'sleep', 'init', 'createWork'],
  files: ['tsconfig', 'utils/index', 'httpreq', 'k', 'error test'],
  requests: [
    'The request is retried although the server answered with status 401',
    'Dates are shown in the wrong time zone after the settings are saved',
    'A large upload runs out of memory because the stream is buffered',
  ],
};

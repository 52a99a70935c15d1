import type { Language } from './language.ts'

/** What a cure depends on, apart from the fault: where it is read, and what was being done. */
export interface HintWording {
  /** The command that repairs LoopX or tries again. */
  retry: string
  /** A wheelhouse is no cure when it is the thing being made. */
  offerWheelhouse: boolean
}

export type Hint = string | ((wording: HintWording) => string)

const IN_CHAT: HintWording = { retry: '/loopx-init', offerWheelhouse: true }

export const wordHint = (hint: Hint, wording: HintWording): string => (typeof hint === 'string' ? hint : hint(wording))

/** A fault that a person can act on. Its text is safe to show anywhere: no child output, credential or home path. */
export class Failure extends Error {
  override readonly name = 'Failure'
  /** Stable, for programs; docs/errors.md lists them. */
  readonly code: string
  /** What to do about it, as it reads in DSH. */
  readonly hint: string
  readonly #hint: Hint

  constructor(code: string, message: string, hint: Hint, options?: ErrorOptions) {
    super(message, options)
    this.code = code
    this.hint = wordHint(hint, IN_CHAT)
    this.#hint = hint
  }

  hintFor(wording: HintWording): string {
    return wordHint(this.#hint, wording)
  }

  /** The cause and the cure on one line. */
  get line(): string {
    return `${this.message} ${this.hint} [${this.code}]`
  }
}

let unexpectedErrorListener: ((error: unknown) => void) | undefined

/** Names the one listener that hears each error which `asFailure` calls unexpected. It must not throw. */
export function onUnexpectedError(listener: (error: unknown) => void): void {
  unexpectedErrorListener = listener
}

/** Any thrown value as a Failure. A stranger's message may hold paths or secrets, so only its kind is kept. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error
  if (['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException | undefined)?.code ?? '')) {
    const hint = 'Make room; work goes on by itself when there is some.'
    return new Failure('disk_full', 'The disk is full.', hint, { cause: error })
  }
  unexpectedErrorListener?.(error)
  const kind = error instanceof Error ? ((error as NodeJS.ErrnoException).code ?? error.name) : typeof error
  const hint = 'Restart DSH. If it happens again, report it with the output of `dsh-loopx doctor`.'
  return new Failure('internal', `Unexpected error (${kind}).`, hint, { cause: error })
}

/** The result of `action`, for where its failure only means that there is none. */
export function orUndefined<T>(action: () => T): T | undefined {
  try {
    return action()
  } catch {
    return undefined
  }
}

/** Asks without `asFailure`, which would log an error that the caller may yet explain. */
export function hasFailureCode(error: unknown, ...codes: string[]): error is Failure {
  return error instanceof Failure && codes.includes(error.code)
}

// The cause and the cure in Chinese, by code. A command's own refusals are worded where they arise, and are not here.

export const FAILURES_ZH: Record<string, string> = {
  python_missing: '找不到 Python 3.11 或更新的版本。请安装，或改正 PYTHON_BIN。',
  python_too_old: '所选的 LoopX 需要更新的 Python。请设置 PYTHON_BIN，或用 loopxVersion 固定旧版本。',
  node_missing: '找不到 LoopX 所需版本的 Node.js。请安装 Node.js 24。',
  bad_setting: '有一项设置不正确。请改正它。',
  installer_missing: '下载 LoopX 需要 pip 或 uv。请安装其一，或使用 wheelhouse。',
  installer_failed: '安装程序失败。请手动运行 pip download 查看原因，或使用 wheelhouse。',
  index_unreachable: '无法访问软件包索引。请检查网络和 pip 的设置，或设置 indexUrl，或使用 wheelhouse。',
  version_unavailable: '索引或 wheelhouse 中没有所需的 LoopX 版本。请更换来源，或修改 loopxVersion。',
  dependency_missing: '缺少 LoopX 依赖的软件包。请把它加入 wheelhouse 或索引。',
  pip_policy: 'pip 的约束或 require-hashes 禁止了这次下载。请放行，或使用 wheelhouse。',
  wheelhouse_missing: 'wheelhouse 目录不存在。请改正 wheelhouse 或 LOOPX_WHEELHOUSE。',
  wheelhouse_unreadable: '无法读取 wheelhouse 中的文件。请检查其权限。',
  not_text: '文件中有一行不是 UTF-8 文本。请重新输入或删除该行，并以 UTF-8 保存。',
  checksum_mismatch: 'wheel 与 SHA256SUMS 不符。请重新复制或打包 wheelhouse。',
  install_failed: 'wheel 已损坏。请重新下载。',
  loopx_unusable: '新安装的 LoopX 无法工作。请允许 Node.js 监听本机回环地址，或换用其他版本。',
  disk_full: '磁盘已满。请腾出空间。',
  no_repository: '此文件夹不在 git 仓库中。请运行 git init 并提交文件，或用 /loopx 直接在此文件夹中工作。',
  loads_original: '验收命令会加载原仓库的代码。请给出安装副本的准备命令，并让验收命令使用它。',
  no_commit: '此仓库还没有提交。请先提交文件。',
  no_room_for_copy: 'DSH_HOME 的空间不足以存放副本。请接受或丢弃已完成的目标，或腾出空间。',
  branch_git_failed: 'git 处理目标的副本或分支时失败。请用 git fsck 检查仓库，并确认 DSH_HOME 还有空间。',
  copy_missing: '目标的副本已不存在。已提交的工作都在它的分支上，请合并该分支。',
  original_missing: '目标的来源仓库已不存在。请放回原处后重试。',
  permissions_custom: '无法让新对话获得相同的权限。请用 /permission 选择一个预设，再重新排队。',
  no_conversation: 'DSH 未能打开对话或接收任务。请点击“启动”重试。',
  task_missing: '目标的任务文件已不存在。请编辑目标，重新给出任务。',
  home_unwritable: 'DSH_AGENTS_HOME 不可写。请改为可写，或换一个目录。',
  skill_conflict: '你的某个技能与 LoopX 的技能同名。请移走或重命名它。',
  skills_failed: '技能安装失败。请确认技能目录可写。',
  skill_status_unknown: 'LoopX 返回了未知的技能状态。请更新插件，或固定旧版 LoopX。',
  runtime_missing: 'LoopX 尚未安装，或其文件已被删除。请输入 /loopx-init。',
  timed_out: '子进程未及时响应。请在机器空闲一些时重试。',
  spawn_failed: '子进程未能启动，或被终止。请确认对话的目录存在。',
  output_too_large: '子进程的输出超过上限。请在终端运行该命令查看原因。',
  loopx_invalid_reply: '无法读取 LoopX 的回复。请输入 /loopx-init。',
  loopx_refused: 'LoopX 拒绝了请求。请在项目目录中运行 loopx doctor。',
  operation_result_unknown: '操作已发出，但结果未知。重试前请先查看 /loopx-status。',
  binding_mismatch: '此对话的目标已经变化。请查看目标栏后重试。',
  folder_missing: '对话的目录已不存在。请恢复它，或打开其他目录。',
  git_origin_missing: '此目录所在的仓库没有 origin。请运行 git remote add origin <URL>。',
  git_origin_unusable: 'origin 是本地路径或含有密码。请用 git remote set-url origin 改为普通 URL。',
  state_root_untrusted:
    '项目把 LoopX 的状态指向了不受信任的位置。请改正 .loopx/registry.json，或设置 LOOPX_RUNTIME_ROOT。',
  no_sandbox:
    '没有可用于运行验收命令的沙箱。请启用 DSH 的 shell 和 sandbox 行（在 Linux 上还需安装 bubblewrap），或输入 /loopx-check off。',
  conversation_moved: '目标开始后，对话进入或离开了 worktree。请移回原处，或取消目标后在那里重新开始。',
  git_missing: '找不到 git，因此没有检查点。请安装 git。',
  checkpoint_failed: 'git 处理检查点时失败。请在 DSH_HOME 腾出空间，并使用 git 2.32 或更新的版本。',
  checkpoint_too_large: '目录太大，无法建立检查点。请把大目录写入 .gitignore。',
  checkpoint_damaged: '检查点缺少撤销所需的文件，未写入任何内容。请从 git 或备份恢复项目。',
  too_large: '内容超过长度上限。请缩短或拆分。',
  redaction_failed: '脱敏失败，因此未保存或显示任何内容。请确认 secrets.files 中的文件可读。',
  store_unwritable: '记忆库不可写。请检查其目录、磁盘空间或 storeRoot。',
  store_busy: '另一个进程正在使用记忆库。请稍后重试。',
  store_too_new: '记忆库由更新的版本写入。请更新插件。',
  memory_paused: '记忆连续多次出错，已暂停，十分钟内会自动重试。',
  memory_stopped: '记忆的 Python 进程已结束或无响应，下次使用时会重新启动。若持续出现，请运行 dsh-loopx doctor。',
  memory_protocol: '插件的文件在 DSH 运行期间发生了变化。请重启 DSH。',
  unknown_op: '插件的文件在 DSH 运行期间发生了变化。请重启 DSH。',
  memory_closed: '记忆正在重新加载。请重试。',
  internal: '发生了意外错误。请重启 DSH；若再次出现，请附上 dsh-loopx doctor 的输出报告问题。',
}

/** Finds the names and numbers in the English line that the cure needs, such as which file or which Python. */
const PARTICULARS: Record<string, RegExp> = {
  python_missing: /(?<=Tried: |\), )[^(),]+(?= \()/g,
  node_missing: /(?<=found )v?\d[\d.]*\d/g,
  bad_setting: /\b(?:[A-Z]+(?:_[A-Z]+)+|[a-z]+(?:[A-Z][a-z]+)+)\b/g,
  installer_failed: /^\S+|(?<=exit code )\d+/g,
  dependency_missing: /(?<=the package )[^\s,]+/g,
  pip_policy: /(?<=^The )\S+/g,
  wheelhouse_unreadable: /(?<=^Cannot read )\S+/g,
  loads_original: /(?<=through ).+(?=\. Give)/g,
  checksum_mismatch: /^\S+/g,
  not_text: /(?<=^Line \d+ of ).+(?= is not UTF-8)|(?<=^Line )\d+/g,
  skill_conflict: /(?<=is named )[^;]+/g,
}
/** Such as (ENOENT), or LoopX's own code. */
const CODE_IN_BRACKETS = /(?<=\()\w+(?=\))/g

export function failureLine({ line }: Pick<Failure, 'line'>, language: Language): string {
  // A goal's record keeps the line alone.
  const code = /\[(\w+)\]$/.exec(line)?.[1] ?? ''
  const chinese = language === 'zh' ? FAILURES_ZH[code] : undefined
  if (!chinese) return line
  const particulars = [...new Set(line.match(PARTICULARS[code] ?? CODE_IN_BRACKETS))].join('，')
  return `${particulars ? chinese.replace('。', () => `（${particulars}）。`) : chinese} [${code}]`
}

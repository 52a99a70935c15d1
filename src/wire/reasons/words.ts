import { translated } from '../language.ts'
import type { CauseTexts, ReasonTexts } from './table.ts'

const GO_ON = 'Write a message or press Start to go on.'

const reasonsEn: ReasonTexts = {
  queued: { label: 'Queued', hint: 'The goal starts on a branch of its own when its turn comes.' },
  queue_budget: {
    label: 'Queue at its budget',
    hint: 'Queued goals have spent their budget for 24 hours. The next starts when that allows, or when you raise queueBudget.',
  },
  preparing: { label: 'Preparing', hint: "The goal's copy and its dependencies are being made ready." },
  setup_failed: {
    label: 'set-up failed',
    hint: 'The goal could not be prepared, and the model was not asked. Correct the cause and press Start, or edit the goal in the list.',
  },
  merged_failing: {
    label: 'Merged, check failed',
    hint: 'You merged the goal although its check failed, and its copy is removed.',
  },
  discarded: { label: 'Discarded', hint: 'You discarded the goal, and its copy is removed.' },
  setting_up: { label: 'Setting up', hint: 'The agent is planning the goal.' },
  working: { label: 'Working', hint: 'A turn is running.' },
  deciding: { label: 'Checking', hint: 'Deciding whether a turn may run.' },
  running_check: { label: 'Running the check', hint: "The goal's check is running." },
  reviewing: { label: 'Reviewing', hint: 'A reviewer is comparing the work with what you asked for.' },
  waiting_subagents: { label: 'Waiting for subagents', hint: 'The goal goes on when the background subagents finish.' },
  waiting_jobs: {
    label: 'Waiting for a job',
    hint: "The goal goes on when the agent's background job ends, or at the time shown.",
  },
  waiting_folder: {
    label: 'Waiting for the folder',
    hint: 'Another goal is working in this folder, and this one goes on after it. Type /loopx-queue alone to give it a branch of its own.',
  },
  waiting_quota: {
    label: 'Waiting for quota',
    hint: "The goal goes on when LoopX's quota returns, or when you raise it.",
  },
  waiting_schedule: { label: 'Waiting for schedule', hint: "The goal goes on when LoopX's schedule allows it." },
  retrying: { label: 'Retrying', hint: 'The failed turn is tried again by itself.' },
  loopx_unavailable: { label: 'LoopX unavailable', hint: 'LoopX cannot be asked. It is tried again by itself.' },
  plugin_fault: {
    label: 'Plugin fault',
    hint: 'The plugin failed while deciding on a turn, and tries again by itself. If this goes on, run dsh-loopx doctor.',
  },
  input_pending: {
    label: 'queued message',
    hint: 'A message is queued and DSH is not running it. Send another to run the queue.',
  },
  needs_approval: {
    label: 'approval',
    hint: 'A tool call needs your approval. If DSH no longer shows the request, write a message.',
  },
  needs_answer: {
    label: 'question',
    hint: 'The agent asked you a question. Answer it to go on: in its card, or in a message if the card is gone.',
  },
  needs_gate: {
    label: 'decision',
    hint: 'The goal waits for your decision. Answer it above the message box, or in a message.',
  },
  needs_attention: { label: 'review', hint: 'LoopX wants a person to look at the goal. Ask the agent for its status.' },
  needs_balance: {
    label: 'balance',
    hint: "The provider's balance is empty. Top it up; a message tries again at once.",
  },
  binding_ambiguous: {
    label: 'several goals bound',
    hint: 'This conversation is bound to several goals. Ask the agent to unbind all but one.',
  },
  goal_files_missing: {
    label: 'goal files missing',
    hint: "The project's .loopx folder is gone. Put it back and the goal goes on, or type /loopx-cancel.",
  },
  folder_refused: {
    label: 'folder',
    hint: 'LoopX would refuse to record work in this folder. The goal goes on once that is cured.',
  },
  needs_credentials: {
    label: 'credentials',
    hint: "The provider refused the API key, or there is none. Correct it in DSH's settings, then press Start.",
  },
  no_progress: {
    label: 'no progress',
    hint: `The last turns changed no todo, and nothing new in any file. Read the agent's last reply. ${GO_ON}`,
  },
  stuck: {
    label: 'stuck',
    hint: `Three turns in a row were ended for repeating the same calls. Tell the agent what to try. ${GO_ON}`,
  },
  check_failed: {
    label: 'check failed',
    hint: "The goal's check still fails. /loopx-check shows why. Press Start to run it again.",
  },
  check_not_found: {
    label: 'check not found',
    hint: "The shell cannot find the check's command. Correct it with /loopx-check, or press Start if the goal will install it.",
  },
  budget_limit: { label: 'budget', hint: "The goal's budget is used up. Raise it with /loopx-budget to go on." },
  budget_unknown: {
    label: 'budget not countable',
    hint: 'The spend cannot be counted against the budget. /loopx-budget says why, and changes it.',
  },
  turn_limit: { label: 'turn limit', hint: `The cap on automatic turns (maxAutomaticTurns) was reached. ${GO_ON}` },
  resume_limit: { label: 'resume limit', hint: `Resuming made no progress (maxResumeAttempts). ${GO_ON}` },
  outage_limit: { label: 'provider down', hint: `The provider stayed down past outageLimitMs. ${GO_ON}` },
  turn_failed: {
    label: 'turn failed',
    hint: `The last turn failed and is not tried again; if it should be, see retryablePatterns. ${GO_ON}`,
  },
  turn_aborted: { label: 'turn cancelled', hint: `Another plugin or DSH cancelled the last turn. ${GO_ON}` },
  plugin_refused: {
    label: 'turn refused',
    hint: 'Another plugin or the preset refused the last turn. Disable it or change the preset, then press Start.',
  },
  interrupted: { label: 'interrupted', hint: `The last turn was cut short and is not resumed by itself. ${GO_ON}` },
  too_old: { label: 'interrupted long ago', hint: `The last turn was cut short longer ago than maxAgeMs. ${GO_ON}` },
  reopened: { label: 'new todos', hint: 'Todos were added after the goal was done. Press Start to work on them.' },
  stopped: { label: 'Stopped', hint: `The conversation is stopped. ${GO_ON}` },
  paused: { label: 'Paused', hint: 'The goal is stopped in LoopX. Press Start to go on.' },
  pausing: { label: 'Pausing', hint: 'No new turn starts. A running turn finishes first.' },
  archived: { label: 'Archived', hint: 'This conversation is archived. Restore it to go on.' },
  other_process: {
    label: 'In another DSH',
    hint: 'Another DSH was working on this conversation. Use that one, or stop it and restart this one.',
  },
  other_conversation: {
    label: 'In another conversation',
    hint: 'Another conversation drives this goal. Use that one, or type /loopx here to take it over.',
  },
  not_set_up: {
    label: 'no plan yet',
    hint: 'The agent ended its turn without planning the goal. Read its reply and answer it, or type /loopx-cancel.',
  },
  record_damaged: {
    label: 'damaged record',
    hint: "Part of the goal's record cannot be read, so its check, its budget or a Stop may be lost. Look at /loopx-check and /loopx-budget, then press Start.",
  },
  replaced: { label: 'Replaced', hint: 'Another goal of its conversation took its place. Its files are kept.' },
  cancelled: {
    label: 'Cancelled',
    hint: 'The goal was cancelled; its files are kept. Type /loopx and a task for a new one.',
  },
  driver_off: {
    label: 'Driver off',
    hint: 'The loopx-driver row is off, so no automatic turn runs. Enable it, or correct its settings.',
  },
  no_goal: {
    label: 'No goal bound',
    hint: 'No goal is bound to this conversation. Type /loopx and a task to start one.',
  },
  not_activated: {
    label: 'Not activated',
    hint: 'This conversation has not invoked the loopx skill. Type /loopx to let it work on a goal.',
  },
  done: { label: 'Done', hint: 'The goal is done.' },
}

const causesEn: CauseTexts = {
  rate_limit: { label: 'rate limit', hint: 'The provider is limiting the rate of requests.' },
  usage_window: { label: 'usage window', hint: "The plan's usage window is spent, and returns by itself." },
  balance: { label: 'balance', hint: "The provider's balance is empty." },
  overload: { label: 'overload', hint: 'The provider is overloaded or down.' },
  network: { label: 'network', hint: 'The provider could not be reached, or its reply was cut off.' },
  context: { label: 'full context', hint: "The conversation does not fit the model's context; /compact shortens it." },
  credentials: { label: 'key', hint: 'The provider refused the request.' },
  refusal: { label: 'content refused', hint: 'The provider refused the content of the request.' },
  disk: { label: 'full disk', hint: "The disk that holds DSH's home is full. Make room." },
  listed: { label: 'listed error', hint: 'The provider gave an error that retryablePatterns lists.' },
  unknown: { label: 'unknown error', hint: 'The error is of no known kind.' },
}

const GO_ON_ZH = '发送消息或点击“启动”即可继续。'

const reasonsZh: ReasonTexts = {
  working: { label: '运行中', hint: '正在执行一轮对话。' },
  deciding: { label: '检查中', hint: '正在判断能否开始下一轮。' },
  running_check: { label: '正在验收', hint: '正在运行目标的验收命令。' },
  reviewing: { label: '正在评审', hint: '评审模型正在对照你的要求检查改动。' },
  waiting_subagents: { label: '等待子代理', hint: '后台子代理结束后会自动继续。' },
  waiting_folder: {
    label: '等待文件夹',
    hint: '另一个目标正在此文件夹中工作，之后此目标会继续。只输入 /loopx-queue 即可让它在自己的分支上运行。',
  },
  waiting_jobs: { label: '等待后台任务', hint: '智能体的后台任务结束后，或到了所示时间，目标会继续。' },
  waiting_quota: { label: '等待配额', hint: 'LoopX 配额恢复或调高后会自动继续。' },
  waiting_schedule: { label: '等待调度', hint: '到 LoopX 安排的时间会自动继续。' },
  retrying: { label: '等待重试', hint: '失败的一轮将自动重试。' },
  loopx_unavailable: { label: 'LoopX 不可用', hint: '暂时无法访问 LoopX，将自动重试。' },
  plugin_fault: {
    label: '插件出错',
    hint: '插件在决定下一轮时出错，将自动重试。如果持续出现，请运行 dsh-loopx doctor。',
  },
  input_pending: { label: '消息在排队', hint: '有消息在排队，但 DSH 没有执行。再发送一条即可运行队列。' },
  needs_approval: { label: '审批', hint: '有工具调用等待审批。如果 DSH 不再显示该请求，请发送一条消息。' },
  needs_answer: {
    label: '回答问题',
    hint: '智能体向你提了一个问题。请在问题卡片中作答；卡片已消失时，直接发消息回答即可。',
  },
  needs_gate: { label: '决定', hint: '目标在等待你的决定。请在输入框上方作答，或直接发消息回答。' },
  needs_attention: { label: '查看目标', hint: 'LoopX 需要有人查看此目标，可向智能体询问状态。' },
  needs_balance: { label: '余额不足', hint: '模型服务余额不足。请充值，之后发送消息可立即重试。' },
  binding_ambiguous: { label: '绑定了多个目标', hint: '此对话绑定了多个目标。请让智能体解除多余的绑定，只保留一个。' },
  goal_files_missing: {
    label: '目标文件丢失',
    hint: '项目的 .loopx 文件夹不见了。放回后目标会继续，或输入 /loopx-cancel 取消。',
  },
  folder_refused: { label: '文件夹', hint: 'LoopX 无法在此文件夹中记录工作。解决后目标会继续。' },
  needs_credentials: { label: 'API 密钥', hint: 'API 密钥缺失或被拒绝。请在 DSH 设置中更正，然后点击“启动”。' },
  no_progress: { label: '没有进展', hint: `最近几轮没有改动任何待办或文件，请查看智能体的最后一条回复。${GO_ON_ZH}` },
  stuck: { label: '陷入循环', hint: '连续三轮都因重复相同的调用而被终止。请告诉智能体换什么办法，或点击“启动”继续。' },
  check_failed: {
    label: '验收未通过',
    hint: '验收命令仍然失败。用 /loopx-check 查看原因，点击“启动”可重新运行。',
  },
  check_not_found: {
    label: '找不到验收命令',
    hint: 'Shell 找不到验收命令。请用 /loopx-check 更正；如果目标会安装它，请点击“启动”。',
  },
  budget_limit: { label: '预算', hint: '目标的预算已用完。用 /loopx-budget 提高预算即可继续。' },
  budget_unknown: { label: '预算无法计量', hint: '无法按预算计量开销。用 /loopx-budget 查看原因或修改预算。' },
  turn_limit: { label: '轮数已达上限', hint: `自动轮数已达上限（maxAutomaticTurns）。${GO_ON_ZH}` },
  resume_limit: { label: '恢复次数已达上限', hint: `多次恢复仍无进展（maxResumeAttempts）。${GO_ON_ZH}` },
  outage_limit: { label: '模型服务中断', hint: `模型服务中断时间超过 outageLimitMs。${GO_ON_ZH}` },
  turn_failed: {
    label: '上一轮失败',
    hint: `上一轮失败，且不会自动重试；如需重试，请参见 retryablePatterns。${GO_ON_ZH}`,
  },
  turn_aborted: { label: '上一轮被取消', hint: `其他插件或 DSH 取消了上一轮。${GO_ON_ZH}` },
  plugin_refused: {
    label: '上一轮被拒绝',
    hint: '其他插件或预设拒绝了上一轮。请停用该插件或更换预设，然后点击“启动”。',
  },
  interrupted: { label: '已中断', hint: `上一轮被中断，且不会自动恢复。${GO_ON_ZH}` },
  too_old: { label: '中断过久', hint: `上一轮中断的时间已超过 maxAgeMs。${GO_ON_ZH}` },
  reopened: { label: '新增待办', hint: '目标完成后又新增了待办。点击“启动”继续处理。' },
  stopped: { label: '已停止', hint: `对话已停止。${GO_ON_ZH}` },
  paused: { label: '已暂停', hint: '目标已在 LoopX 中停止，点击“启动”即可继续。' },
  pausing: { label: '正在暂停', hint: '不再开始新的一轮，正在运行的一轮会先完成。' },
  archived: { label: '已归档', hint: '此对话已归档，恢复后才能继续。' },
  other_process: {
    label: '在另一个 DSH 中',
    hint: '另一个 DSH 正在处理此对话。请使用那一个，或将其停止后重启当前 DSH。',
  },
  other_conversation: {
    label: '在另一个对话中',
    hint: '另一个对话正在推进此目标。请使用那个对话，或在此输入 /loopx 接手。',
  },
  queued: { label: '排队中', hint: '轮到它时，目标会在自己的分支上开始。' },
  queue_budget: {
    label: '队列已达预算',
    hint: '排队的目标已用完 24 小时的预算。预算允许或你提高 queueBudget 后，下一个才会开始。',
  },
  preparing: { label: '准备中', hint: '正在准备目标的副本和依赖。' },
  setup_failed: {
    label: '准备失败',
    hint: '目标未能准备好，尚未请求模型。请排除原因后点击“启动”，或在列表中编辑该目标。',
  },
  merged_failing: { label: '已合并，验收未通过', hint: '验收未通过，但你仍合并了此目标，其副本已删除。' },
  discarded: { label: '已丢弃', hint: '你已丢弃此目标，其副本已删除。' },
  setting_up: { label: '正在制定计划', hint: '智能体正在为目标制定计划。' },
  not_set_up: { label: '尚无计划', hint: '智能体没有制定计划就结束了本轮。请阅读其回复并作答，或输入 /loopx-cancel。' },
  record_damaged: {
    label: '记录损坏',
    hint: '目标的部分记录无法读取，其验收命令、预算或停止操作可能已丢失。请查看 /loopx-check 和 /loopx-budget，然后点击“启动”。',
  },
  replaced: { label: '已被取代', hint: '同一对话中的另一个目标取代了它，文件仍保留。' },
  cancelled: { label: '已取消', hint: '目标已取消，文件仍保留。输入 /loopx 和任务即可开始新目标。' },
  driver_off: { label: 'Driver 已关闭', hint: 'loopx-driver 未启用，不会自动运行。请启用它或更正其配置。' },
  no_goal: { label: '未绑定目标', hint: '此对话未绑定目标。输入 /loopx 和任务即可开始。' },
  not_activated: { label: '未激活', hint: '此对话尚未调用 loopx 技能。输入 /loopx 即可开始处理目标。' },
  done: { label: '已完成', hint: '目标已完成。' },
}

const causesZh: CauseTexts = {
  rate_limit: { label: '限流', hint: '模型服务正在限制请求频率。' },
  usage_window: { label: '用量窗口', hint: '套餐本周期的用量已用完，到时会自动恢复。' },
  balance: { label: '余额', hint: '模型服务余额不足。' },
  overload: { label: '过载', hint: '模型服务过载或不可用。' },
  network: { label: '网络', hint: '无法连接模型服务，或回复被中断。' },
  context: { label: '上下文已满', hint: '对话超出了模型的上下文长度，可用 /compact 压缩。' },
  credentials: { label: '密钥', hint: '模型服务拒绝了请求。' },
  refusal: { label: '内容被拒', hint: '模型服务拒绝了请求的内容。' },
  disk: { label: '磁盘已满', hint: 'DSH 主目录所在的磁盘已满，请腾出空间。' },
  listed: { label: '已列出的错误', hint: '模型服务返回了 retryablePatterns 中列出的错误。' },
  unknown: { label: '未知错误', hint: '错误的类型未知。' },
}

export const REASON_WORDS = translated(
  { reasons: reasonsEn, causes: causesEn },
  { reasons: reasonsZh, causes: causesZh },
)

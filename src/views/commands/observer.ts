// What LoopX makes of the shadow observer's ledger, in words, for /loopx-status and the doctor.
import { basename, dirname, resolve } from 'node:path'
import type { Project } from '../../platform/loopx/ask.ts'
import { type Diagnostics, readDiagnostics } from '../../platform/loopx/diagnostics.ts'
import { type Env, expandHome } from '../../platform/system/environment.ts'
import { asFailure, failureLine } from '../../wire/failure.ts'
import { counted, formatNumber, formatSpan } from '../../wire/format.ts'
import { type Language, translated } from '../../wire/language.ts'
import { LEDGER_FOLDER, OBSERVER_PREFIX, type ObserverConfig, observerConfig } from '../../wire/observer/config.ts'

interface ObserverReading {
  text: string
  /** Present when something deserves a look. */
  advice?: string | undefined
}

export async function readObserver(
  project: Project,
  config: ObserverConfig,
  env: Env,
  language: Language = 'en',
): Promise<ObserverReading> {
  const words = OBSERVER_WORDS[language]
  const folder = config.ledgerDir && resolve(expandHome(config.ledgerDir, env))
  if (folder && basename(folder) !== LEDGER_FOLDER) return words.wrongFolder
  const query = { goalId: config.goalId, now: Date.now(), stateRoot: folder && dirname(folder) }
  const found = await readDiagnostics(project, query)
  if (typeof found === 'string') return words[found]
  return { text: describe(found, language), advice: adviceOn(found, language) }
}

function describe({ integrity, evidence, stall, repetition, recovery }: Diagnostics, language: Language): string {
  const words = OBSERVER_WORDS[language]
  const reasons = integrity.reason_codes.length > 0 ? ` (${integrity.reason_codes.join(', ')})` : ''
  return [
    words.receipt(integrity.status + reasons, evidence.observed_event_count),
    words.stall(stall.detected && formatSpan(stall.last_event_age_ms, language)),
    words.repetition(repetition.detected && repetition.longest_tool_run),
    words.errors(recovery.recovered_error_count, recovery.unrecovered_error_count),
  ].join(' ')
}

function adviceOn({ integrity, stall, repetition, recovery }: Diagnostics, language: Language): string | undefined {
  const { advice, startAfresh, look } = OBSERVER_WORDS[language]
  if (integrity.status !== 'valid') {
    return Object.entries(advice).find(([code]) => integrity.reason_codes.includes(code))?.[1] ?? startAfresh
  }
  return stall.detected || repetition.detected || recovery.unrecovered_error_count > 0 ? look : undefined
}

/** The observer's line in /loopx-status. Undefined while it is off. Never rejects. */
export async function observerLine(
  project: Project,
  sessionId: string,
  env: Env,
  language: Language = 'en',
): Promise<string | undefined> {
  const words = OBSERVER_WORDS[language]
  try {
    const config = observerConfig(env)
    if (!config) return undefined
    if (config.sessionId !== sessionId) return words.line(words.elsewhere(sessionId))
    const { text, advice } = await readObserver(project, config, env, language)
    return words.line(advice ? `${text} ${advice}` : text)
  } catch (error) {
    return words.line(failureLine(asFailure(error), language))
  }
}

const AFRESH_EN = 'To start afresh, move the ledger away.'
const UPGRADE_EN = 'Upgrade to LoopX 1.2.4 or later (dsh-loopx upgrade)'

const en = {
  line: (text: string) => `Observer: ${text}`,
  elsewhere: (id: string) => `watches another conversation. Events of this one (${id}) make its receipt invalid.`,
  wrongFolder: {
    text: `LoopX reads ledgers only from a folder named ${LEDGER_FOLDER}.`,
    advice: `End ${OBSERVER_PREFIX}LEDGER_DIR with /${LEDGER_FOLDER}, or unset it.`,
  },
  no_command: { text: 'this LoopX cannot read ledgers.', advice: `${UPGRADE_EN}.` },
  older_ledger: {
    text: "LoopX looks for the goal's ledger under its older name.",
    advice: `${UPGRADE_EN}, and move any ledger that lies directly in ${LEDGER_FOLDER} away.`,
  },
  receipt: (status: string, events: number) => `receipt ${status}, ${counted(events, 'event')}.`,
  stall: (span: string | false) => `Stall: ${span ? `suspected, nothing for ${span}` : 'none'}.`,
  repetition: (run: number | false) =>
    `Repetition: ${run ? `suspected, one tool ${counted(run, 'time')} running` : 'none'}.`,
  errors: (recovered: number, others: number) =>
    `Errors: ${formatNumber(recovered)} recovered, ${formatNumber(others)} not.`,
  look: 'Look at the conversation.',
  startAfresh: AFRESH_EN,
  /** By LoopX's reason code. The first that applies is shown. */
  advice: {
    no_observations: `Nothing is recorded in this project yet. Check ${OBSERVER_PREFIX}SESSION_ID, and that the observer's row is on.`,
    identity_rejected: `Another conversation or a subagent ran in the observed DSH. ${AFRESH_EN}`,
    public_safety_violation: `An event held a path or a credential and was left out. ${AFRESH_EN}`,
    observer_failure: `The observer could not read an event or write the ledger; see DSH's terminal. ${AFRESH_EN}`,
    backpressure_drop: `The buffer filled before LoopX had a state folder. Raise ${OBSERVER_PREFIX}BUFFER_BOUND.`,
  },
}

const AFRESH_ZH = '若要重新开始，请移走台账。'
const UPGRADE_ZH = '请升级到 LoopX 1.2.4 或更新的版本（dsh-loopx upgrade）'

const OBSERVER_WORDS = translated(en, {
  line: (text) => `观察器：${text}`,
  elsewhere: (id) => `正在观察另一个对话。本对话（${id}）的事件会使其回执无效。`,
  wrongFolder: {
    text: `LoopX 只从名为 ${LEDGER_FOLDER} 的目录读取台账。`,
    advice: `请让 ${OBSERVER_PREFIX}LEDGER_DIR 以 /${LEDGER_FOLDER} 结尾，或不设置它。`,
  },
  no_command: { text: '此版本的 LoopX 无法读取台账。', advice: `${UPGRADE_ZH}。` },
  older_ledger: {
    text: 'LoopX 按旧名称查找此目标的台账。',
    advice: `${UPGRADE_ZH}，并移走直接放在 ${LEDGER_FOLDER} 中的台账。`,
  },
  receipt: (status, events) => `回执 ${status}，共 ${formatNumber(events)} 个事件。`,
  stall: (span) => `停滞：${span ? `疑似，已有 ${span}没有事件` : '无'}。`,
  repetition: (run) => `重复：${run ? `疑似，同一工具连续调用 ${formatNumber(run)} 次` : '无'}。`,
  errors: (recovered, others) => `错误：${formatNumber(recovered)} 个已恢复，${formatNumber(others)} 个未恢复。`,
  look: '请查看该对话。',
  startAfresh: AFRESH_ZH,
  advice: {
    no_observations: `此项目还没有记录。请检查 ${OBSERVER_PREFIX}SESSION_ID，并确认观察器已启用。`,
    identity_rejected: `被观察的 DSH 中运行过其他对话或子代理。${AFRESH_ZH}`,
    public_safety_violation: `有事件含有路径或凭据，已被略去。${AFRESH_ZH}`,
    observer_failure: `观察器无法读取事件或写入台账，请查看 DSH 的终端。${AFRESH_ZH}`,
    backpressure_drop: `LoopX 建立状态目录之前缓冲区已满。请调大 ${OBSERVER_PREFIX}BUFFER_BOUND。`,
  },
})

// What /loopx-check, /loopx-budget and /loopx-setup answer, and their lines in /loopx-status.
import { counted, formatDate, formatMoney, formatNumber, formatSpan } from '../wire/format.ts'
import { type Refusal, translated } from '../wire/language.ts'
import { describeBudget, describeReached } from '../wire/report/budget-words.ts'
import type { CheckResult } from '../wire/report/report.ts'
import { describeStart } from '../wire/report/start-words.ts'
import type { Goal } from './goal.ts'
import type { Budget } from './limits.ts'
import { budgetOfGoal, limitsReachedBy, spendOf } from './record.ts'
import { PRICES_AS_OF, viewOfBudget } from './spend.ts'

export function describeFailure({ exitCode, timedOut }: CheckResult): string {
  if (timedOut) return 'ran out of time'
  return exitCode === null ? 'was ended by a signal' : `failed with exit code ${exitCode}`
}

const en = {
  noCheck: 'Check: none, so "done" is the agent\'s word. /loopx-check <command> sets one.',
  whose: { agent: "the agent's", person: 'yours' },
  checkPending: (whose: string) => `Check: ${whose}; it runs when every todo is finished.`,
  checkRan: (whose: string, outcome: string, time: string) => `Check: ${whose}; it ${outcome} at ${time}.`,
  passed: 'passed',
  failed: describeFailure,
  forNextGoal: (line: string) => `For the next goal. ${line}`,
  notFound: ' But the shell cannot find its first word: correct it, unless the goal will install that.',
  output: 'From its output:',
  wholeOutput: (file: string) => `All of it: ${file}`,
  tooLong: (chars: number): Refusal => [
    `A command is at most ${counted(chars, 'character')}.`,
    'Put it in a script, and name that.',
  ],

  setup: (isSet: boolean): string =>
    isSet
      ? "Set-up: this runs first in a goal's own copy, which /loopx-queue makes, and never in your folder."
      : 'Set-up: none. /loopx-setup <command> sets one, for a goal that /loopx-queue gives a copy of its own.',
  withheld: '(withheld, since it could not be redacted)',

  notScope: ['That is not a scope, so nothing was changed.', 'Put --project first, or no flag.'] as Refusal,
  forProject: (line: string) => `For every new goal of this project. ${line}`,
  projectsCheck: (isSet: boolean): string =>
    isSet ? 'The check for every new goal of this project.' : 'This project has no check of its own.',
  noProjectBudget: (limits: string) => `This project has no budget of its own. That of the settings is: ${limits}.`,
  fromProject: "It comes from the project's terms.",
  outranksProject: (name: string) => `That outranks the project's, which /loopx-${name} --project shows.`,
  goalKeepsTerms: (name: string) =>
    `The unfinished goal here keeps its terms; /loopx-${name} with no flag changes them.`,
  nextHasOwn: "This conversation's next goal has its own, which outranks it.",
  projectDamaged: (name: string) =>
    `What was set for the project cannot be read, so a new goal with none of its own waits for you. Set it again with /loopx-${name} --project, or add off.`,

  budget: (limits: string) => `Budget: ${limits}.`,
  nextBudget: (limits: string) => `Budget for the next goal: ${limits}.`,
  usedUp: (how: string) => ` It is used up: ${how}.`,
  deadlinePassed: ' That deadline has passed, so set another first.',
  comma: ', ',
  noLimit: 'none',
  fromStart: (span: string) => `${span} from its start`,
  untilClock: (time: string) => `until the first ${time} after its start`,
  spent: ([total, input, cached, output]: string[], requests: number, cost: string) =>
    `Spent: ${total} tokens (${input} uncached, ${cached} cached, ${output} output) in ${counted(requests, 'request')}${cost}.`,
  cost: (money: string, asOf: string) => `, about ${money} (built-in prices: ${asOf})`,
  estimated: (model: string, count: number) =>
    `${model} reported no usage for ${formatNumber(count)} of them, so that is estimated.`,
  unreported: (model: string, count: number, uncounted: boolean) =>
    `${model} reported no usage for ${formatNumber(count)} of them, ${uncounted ? 'so only a time budget can hold it' : 'and each counts as its largest'}.`,
  unpriced: (model: string, currency: string) => `${model} has no price in ${currency}; add one to the prices setting.`,
  split: (money: string, tokens: string) =>
    `The models with a price cost ${money}, and the others used ${tokens} tokens.`,
  unclearBudget: 'That budget is not clear, so nothing was changed.',
  waysToType: 'Give tokens (2M tokens, 200万), money ($5, ¥30), a time (8h, 30min, until 7:30), one of each, or off.',
  readings: (readings: string[]) => `It could mean “${readings.join('” or “')}”. Type the one that you mean.`,
  pastDeadline: (time: string): Refusal => [`${time} has passed, so nothing was changed.`, 'Give a later deadline.'],
  dayForEveryGoal: [
    'A weekday or a date cannot hold for every goal, so nothing was changed.',
    'Give a time of day, such as until 7:30.',
  ] as Refusal,
  priceMissing: (model: string, currency: string): Refusal => [
    `${model} has no price in ${currency}, so nothing was changed.`,
    'Give a budget in tokens, or add the model to the prices setting of loopx-driver.',
  ],
}

export const TERMS_WORDS = translated(en, {
  noCheck: '验收命令：无，“完成”只是智能体自己的说法。可用 /loopx-check <命令> 设定。',
  whose: { agent: '智能体提出', person: '你设定' },
  checkPending: (whose) => `验收命令（${whose}）：所有待办完成后运行。`,
  checkRan: (whose, outcome, time) => `验收命令（${whose}）：${time} ${outcome}。`,
  passed: '通过',
  failed: ({ timedOut, exitCode }) => {
    if (timedOut) return '超时'
    return exitCode === null ? '被信号终止' : `未通过，退出码 ${exitCode}`
  },
  forNextGoal: (line) => `用于下一个目标。${line}`,
  notFound: '但 Shell 找不到它的第一个词：请更正，除非目标会安装该命令。',
  output: '输出摘录：',
  wholeOutput: (file) => `完整输出：${file}`,
  tooLong: (chars) => [`命令最多 ${formatNumber(chars)} 个字符。`, '请把它写进脚本，再给出脚本名。'],

  setup: (isSet) =>
    isSet
      ? '准备命令：只在 /loopx-queue 为目标建立的副本中最先运行，不会在你的文件夹中运行。'
      : '准备命令：无。可用 /loopx-setup <命令> 为 /loopx-queue 建立的副本设定。',
  withheld: '（无法脱敏，不予显示）',

  notScope: ['这不是有效的范围，未作更改。', '请把 --project 写在最前面，或不加选项。'],
  forProject: (line) => `用于本项目的每个新目标。${line}`,
  projectsCheck: (isSet) => (isSet ? '本项目每个新目标的验收命令。' : '本项目没有自己的验收命令。'),
  noProjectBudget: (limits) => `本项目没有自己的预算。设置中的预算：${limits}。`,
  fromProject: '它来自本项目的设定。',
  outranksProject: (name) => `它优先于本项目的设定，后者可用 /loopx-${name} --project 查看。`,
  goalKeepsTerms: (name) => `此处未结束的目标保持原有设定；不加选项的 /loopx-${name} 可更改它。`,
  nextHasOwn: '此对话的下一个目标另有设定，优先于它。',
  projectDamaged: (name) =>
    `无法读取本项目的这项设定，因此没有自己设定的新目标会等你处理。请用 /loopx-${name} --project 重新设定，或加上“关闭”。`,

  budget: (limits) => `预算：${limits}。`,
  nextBudget: (limits) => `下一个目标的预算：${limits}。`,
  usedUp: (how) => `已用完：${how}。`,
  deadlinePassed: '该截止时间已过，请先另设一个。',
  comma: '，',
  noLimit: '无',
  fromStart: (span) => `开始后 ${span}`,
  untilClock: (time) => `截至开始后的第一个 ${time}`,
  spent: ([total, input, cached, output], requests, cost) =>
    `用量：${total} tokens（未缓存 ${input}，缓存 ${cached}，输出 ${output}），共 ${formatNumber(requests)} 次请求${cost}。`,
  cost: (money, asOf) => `，约 ${money}（内置价格：${asOf}）`,
  estimated: (model, count) => `${model} 有 ${formatNumber(count)} 次请求未报告用量，已按估算计入。`,
  unreported: (model, count, uncounted) =>
    `${model} 有 ${formatNumber(count)} 次请求未报告用量，${uncounted ? '因此只有时间预算能限制它' : '每次按其最大的一次计算'}。`,
  unpriced: (model, currency) => `${model} 没有 ${currency} 价格，请在 prices 设置中添加。`,
  split: (money, tokens) => `有价格的模型花费 ${money}，其余模型用了 ${tokens} tokens。`,
  unclearBudget: '无法理解这个预算，未作更改。',
  waysToType: '请给出 tokens（200万）、金额（¥30、$5）或时间（8小时、30分钟、到 7:30），每种最多一个，或输入“关闭”。',
  readings: (readings) => `它可能指“${readings.join('”或“')}”，请输入你要的那一种。`,
  pastDeadline: (time) => [`${time} 已过，未作更改。`, '请给出更晚的截止时间。'],
  dayForEveryGoal: ['星期或日期不能用于每个目标，未作更改。', '请给出一天中的时刻，例如“到 7:30”。'],
  priceMissing: (model, currency) => [
    `${model} 没有 ${currency} 价格，未作更改。`,
    '请改用 tokens 预算，或把该模型加入 loopx-driver 的 prices 设置。',
  ],
})

type TermsWords = typeof TERMS_WORDS.en

export function describeGoalsBudget(goal: Goal, words: TermsWords): string {
  const budget = viewOfBudget(budgetOfGoal(goal), goal.startedAt)
  const how = goal.ended ? '' : describeReached({ ...budget, reached: limitsReachedBy(goal) }, words.language)
  return words.budget(describeBudget(budget, words.language) || words.noLimit) + (how && words.usedUp(how))
}

/** Of a goal that has not begun. */
export function describeLimits(budget: Budget, words: TermsWords): string {
  const { deadline, ...amounts } = viewOfBudget(budget, Date.now())
  const { at, spanMs, clock } = budget.time ?? {}
  const limits = [
    describeBudget(at === undefined ? amounts : { ...amounts, deadline }, words.language),
    spanMs && words.fromStart(formatSpan(spanMs, words.language)),
    clock !== undefined && words.untilClock(`${Math.floor(clock / 60)}:${String(clock % 60).padStart(2, '0')}`),
  ]
  return limits.filter(Boolean).join(words.comma) || words.noLimit
}

export function describeNextBudget(budget: Budget, words: TermsWords): string {
  const hasPassed = budget.time?.at !== undefined && budget.time.at <= Date.now()
  return words.nextBudget(describeLimits(budget, words)) + (hasPassed ? words.deadlinePassed : '')
}

export function describeSpend(goal: Goal, words: TermsWords): string[] {
  const spend = spendOf(goal)
  const { byDefault, money = byDefault?.money } = budgetOfGoal(goal)
  const { total, input, cached, output, requests, estimated, unreported, uncounted } = spend
  const currency = money?.currency ?? (spend.money.usd.unpriced.size > spend.money.cny.unpriced.size ? 'cny' : 'usd')
  const { amount, unpriced, unpricedTokens } = spend.money[currency]
  const cost = unpriced.size + uncounted.size === 0 ? words.cost(formatMoney(amount, currency), PRICES_AS_OF) : ''
  return [
    words.spent([total, input, cached, output].map(formatNumber), requests, cost),
    ...[...estimated].map(([model, count]) => words.estimated(model, count)),
    ...[...unreported].map(([model, count]) => words.unreported(model, count, uncounted.has(model))),
    ...[...unpriced].map((model) => words.unpriced(model, currency.toUpperCase())),
    ...(byDefault && unpriced.size > 0 && amount > 0
      ? [words.split(formatMoney(amount, currency), formatNumber(unpricedTokens))]
      : []),
  ]
}

/** Without the command, which may hold a secret. */
export function describeCheck(
  { check, verdict, baseline }: Pick<Goal, 'check' | 'verdict' | 'baseline'>,
  words: TermsWords,
): string {
  if (!check?.command) return words.noCheck
  const whose = words.whose[check.by]
  const result = verdict?.result
  if (!result || result.outcome === 'unchecked')
    return [words.checkPending(whose), baseline?.result && describeStart(baseline.result, words.language)]
      .filter(Boolean)
      .join(' ')
  const outcome = result.outcome === 'passed' ? words.passed : words.failed(result)
  return words.checkRan(whose, outcome, formatDate(result.time, words.language, 'dayWithZone'))
}

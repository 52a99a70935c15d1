// What /loopx-check and /loopx-budget answer, and their lines in /loopx-status.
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

  budget: (limits: string) => `Budget: ${limits}.`,
  nextBudget: (limits: string) => `Budget for the next goal: ${limits}.`,
  usedUp: (how: string) => ` It is used up: ${how}.`,
  deadlinePassed: ' That deadline has passed, so set another first.',
  comma: ', ',
  noLimit: 'none',
  fromStart: (span: string) => `${span} from its start`,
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

  budget: (limits) => `预算：${limits}。`,
  nextBudget: (limits) => `下一个目标的预算：${limits}。`,
  usedUp: (how) => `已用完：${how}。`,
  deadlinePassed: '该截止时间已过，请先另设一个。',
  comma: '，',
  noLimit: '无',
  fromStart: (span) => `开始后 ${span}`,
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

export function describeNextBudget(budget: Budget, words: TermsWords): string {
  const now = Date.now()
  const { deadline, ...amounts } = viewOfBudget(budget, now)
  const spanMs = budget.time?.spanMs
  const limits = [
    describeBudget(spanMs ? amounts : { ...amounts, deadline }, words.language),
    spanMs && words.fromStart(formatSpan(spanMs, words.language)),
  ]
  const line = words.nextBudget(limits.filter(Boolean).join(words.comma) || words.noLimit)
  return deadline !== undefined && deadline <= now ? line + words.deadlinePassed : line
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

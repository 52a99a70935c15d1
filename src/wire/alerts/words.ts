import { formatNumber } from '../format.ts'
import { type Language, translated } from '../language.ts'
import type { Problem } from './problem.ts'

const en = {
  titles: {
    done: 'done',
    needs_look: 'needs your look',
    needs_you: 'needs you',
    outage: 'held by an outage',
    queue_done: 'the queue is empty',
    queue_budget: 'the queue is at its budget',
    test: 'test',
  },
  goal: (goalId: string, folder: string) => `Goal: ${goalId}, in ${folder}.`,
  outage: (span: string) => `It has been held for ${span}.`,
  question: (text: string) => `Question: ${text}`,
  finding: (text: string) => `Finding: ${text}`,
  failure: (text: string) => `Fault: ${text}`,
  folder: (path: string) => `Folder: ${path}`,
  seeReport: 'For the rest, type /loopx-report in its conversation.',
  test: 'This is a test. Alerts about your goals will arrive here.',

  noTargets: 'No alert target is set. Add one in Settings, under LoopX.',
  tested: (accepted: number, total: number) => `Accepted by ${formatNumber(accepted)} of ${formatNumber(total)}.`,
  accepted: 'The service accepted the message.',
  failed: (place: number, kind: string, date: string) => `An alert to target ${place} (${kind}) failed on ${date}. `,
  problems: {
    unset: 'A field names a credential or variable that is not set. Set it, or correct the name.',
    bad_url: 'The URL is not of the form that this kind needs. Copy it again from the service.',
    bad_token: 'The token holds a character that no token has. Copy it again from the service.',
    bad_proxy: 'A proxy variable is not a URL. Correct HTTPS_PROXY, HTTP_PROXY or ALL_PROXY, and restart DSH.',
    unreachable: 'The service could not be reached. Check the URL, the network and the proxy variables.',
    timed_out: 'The service did not answer in time. Check the network and the proxy variables.',
    throttled: 'The service is limiting the rate of messages. Try again later.',
    down: 'The service is failing. Try again later.',
    redirected: 'The URL redirects, and no redirect is followed. Give the final URL.',
    signature: "The service refused the signature. Check the target's secret and this machine's clock.",
    keyword: "The bot demands a keyword. Add LoopX to the bot's keywords.",
    ip_address: "The bot does not allow this machine's IP address. Add it in the bot's settings.",
    refused: "The service did not accept the message. Check the target's kind, URL and other fields.",
  } satisfies Record<Problem['cause'], string>,
}

export const ALERT_WORDS = translated(en, {
  titles: {
    done: '已完成',
    needs_look: '需要你查看',
    needs_you: '需要你处理',
    outage: '因故障停滞',
    queue_done: '队列已空',
    queue_budget: '队列已达预算',
    test: '测试',
  },
  goal: (goalId, folder) => `目标：${goalId}，项目 ${folder}。`,
  outage: (span) => `已停滞 ${span}。`,
  question: (text) => `问题：${text}`,
  finding: (text) => `发现：${text}`,
  failure: (text) => `故障：${text}`,
  folder: (path) => `目录：${path}`,
  seeReport: '在该对话中输入 /loopx-report 可查看详情。',
  test: '这是一条测试消息。目标的提醒会发到这里。',

  noTargets: '还没有设置提醒渠道。请在“设置”的 LoopX 中添加。',
  tested: (accepted, total) => `共 ${formatNumber(total)} 个渠道，${formatNumber(accepted)} 个已接收。`,
  accepted: '服务已接收消息。',
  failed: (place, kind, date) => `发往第 ${place} 个渠道（${kind}）的提醒在 ${date} 发送失败。`,
  problems: {
    unset: '某个字段引用的凭据或环境变量不存在。请设置它，或改正名称。',
    bad_url: 'URL 不符合该渠道的格式。请从服务重新复制。',
    bad_token: 'token 中含有不应出现的字符。请从服务重新复制。',
    bad_proxy: '代理变量不是有效的 URL。请改正 HTTPS_PROXY、HTTP_PROXY 或 ALL_PROXY，然后重启 DSH。',
    unreachable: '无法连接服务。请检查 URL、网络和代理变量。',
    timed_out: '服务未及时响应。请检查网络和代理变量。',
    throttled: '服务正在限流。请稍后再试。',
    down: '服务出现故障。请稍后再试。',
    redirected: '该 URL 会重定向，而提醒不跟随重定向。请填写最终的 URL。',
    signature: '签名校验未通过。请检查 secret 和本机时间。',
    keyword: '机器人要求消息包含关键词。请把 LoopX 加入机器人的关键词。',
    ip_address: '本机 IP 不在机器人的白名单中。请在机器人设置中添加。',
    refused: '服务未接收消息。请检查该渠道的 kind、URL 和其他字段。',
  },
})

export function describeProblem({ cause, codes }: Problem, language: Language): string {
  return `${ALERT_WORDS[language].problems[cause]}${codes ? ` (${codes})` : ''}`
}

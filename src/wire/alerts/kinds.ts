// The kinds of alert target and their fields. It imports nothing, so the page can draw a form from it.

export type FieldName = 'url' | 'secret' | 'token' | 'chatId'

export interface Field {
  name: FieldName
  required: boolean
}

/** Most services put the key in the URL, so it is as secret as the next two. */
const URL_FIELD: Field = { name: 'url', required: true }
const SIGNING_SECRET: Field = { name: 'secret', required: false }
const BEARER_TOKEN: Field = { name: 'token', required: false }
const CHAT_ID: Field = { name: 'chatId', required: true }

export const KINDS = {
  feishu: { fields: [URL_FIELD, SIGNING_SECRET], example: 'https://open.feishu.cn/open-apis/bot/v2/hook/TOKEN' },
  dingtalk: { fields: [URL_FIELD, SIGNING_SECRET], example: 'https://oapi.dingtalk.com/robot/send?access_token=TOKEN' },
  wecom: { fields: [URL_FIELD], example: 'https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=KEY' },
  serverchan: { fields: [URL_FIELD], example: 'https://sctapi.ftqq.com/SENDKEY.send' },
  telegram: { fields: [URL_FIELD, CHAT_ID], example: 'https://api.telegram.org/botTOKEN/sendMessage' },
  slack: { fields: [URL_FIELD], example: 'https://hooks.slack.com/services/T/B/TOKEN' },
  discord: { fields: [URL_FIELD], example: 'https://discord.com/api/webhooks/ID/TOKEN' },
  ntfy: { fields: [URL_FIELD, BEARER_TOKEN], example: 'https://ntfy.sh/TOPIC' },
  bark: { fields: [URL_FIELD], example: 'https://api.day.app/KEY' },
  webhook: { fields: [URL_FIELD, SIGNING_SECRET, BEARER_TOKEN], example: 'https://example.com/hook' },
} satisfies Record<string, { fields: Field[]; example: string }>

export type Kind = keyof typeof KINDS
export const KIND_NAMES = Object.keys(KINDS) as Kind[]
export const MAX_TARGETS = 10

/** Any field may be `$NAME` in place of its value, which names a DSH credential or an environment variable. */
export function referenceIn(value: string): string | undefined {
  const [, bare, braced] = /^\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})$/.exec(value) ?? []
  return bare ?? braced
}

/** Without what pasting and Chinese keyboards add: padding, quotes, invisible and full-width characters. */
export function asTyped(value: string): string {
  return value
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/^["'“‘<](.*)["'”’>]$/s, '$1')
    .trim()
}

export function isWebAddress(value: string): boolean {
  return /^https?:\/\/[^\r\n]+$/i.test(value) && URL.canParse(value)
}

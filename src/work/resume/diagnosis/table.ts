// How each cause shows. The sources are in docs/errors.md.
import type { Cause } from '../../../wire/reasons/table.ts'
import { HTML_PAGE, STOPPED_ON_ERROR } from './evidence.ts'

export interface Signs {
  cause: Cause
  /** Statuses that mean this cause unless the body names another. */
  statuses?: number[]
  /** Further statuses under which the body may name it. */
  alsoUnder?: number[]
  /** It happens on this machine, so no reply of a provider can mean it. */
  local?: true
  /** Codes, types and stop reasons that have one meaning, in lower case. */
  codes?: string[]
  wording?: RegExp[]
  /** Codes that cover several causes, and DSH's own guesses. They count when the wording says nothing. */
  hints?: string[]
  /** Wording that is too common to count against a status or a code. */
  looseWording?: RegExp[]
}

const SERVER_STATUSES = Array.from({ length: 100 }, (_, n) => 500 + n)
/** 522 and 524 are Cloudflare's. */
const TIMEOUT_STATUSES = [408, 504, 522, 524]
const FAULT_STATUSES = SERVER_STATUSES.filter((status) => !TIMEOUT_STATUSES.includes(status))

/** Where the wording fits two rows, the earlier one wins. Gateways send 500 for errors of any kind. */
export const SIGNS: Signs[] = [
  {
    cause: 'disk',
    local: true,
    codes: ['enospc', 'edquot'],
    // Some releases of Node have no name for EDQUOT, which is 122 on Linux and 69 on macOS.
    wording: [/\bENOSPC\b|\bEDQUOT\b|no space left on device|dis[kc] quota exceeded|system error -(122|69)\b/i],
  },
  {
    cause: 'refusal',
    alsoUnder: [400, 403, 421, 422, 451, 500],
    codes: [
      ...['refusal', 'content_filter', 'content_policy_violation', 'content_refused', 'sensitive'],
      '1301', // Zhipu
      ...['datainspectionfailed', 'data_inspection_failed'], // Qwen
      ...['sensitive_words_detected', 'prompt_blocked'], // new-api
    ],
    wording: [
      /content exists risk|considered high risk|(inappropriate|unsafe|sensitive) content|sensitive[ _]words/i,
      /(input|prompt|content|request) (was|is|has been) flagged/i,
      /(block|reject|refus|violat|trigger|filter)\w* .{0,40}(content (management )?(policy|filter)|moderation|guardrail)/i,
      /敏感(内容|词|信息)|不安全.{0,6}内容|内容.{0,6}(违规|不合规)|(未通过|没有通过).{0,4}审核|审核(未|不)通过/,
    ],
  },
  {
    cause: 'usage_window',
    alsoUnder: [400, 402, 403, 429, 500],
    codes: [
      'usage_limit_reached',
      ...['1304', '1308', '1310'], // Zhipu
    ],
    wording: [
      /usage limit(?!.{0,30}per (minute|second))|\b[RT]PD\b|\bRPH\b|per[ -](hour|day|week|month)\b/i,
      /\b(hour(ly)?|daily|week(ly)?|month(ly)?) (\w+ ){0,2}(limit|quota|allowance|cap)\b/i,
      /(quota|allowance) (will )?(be )?(reset|refresh|refill|renew)/i,
      /使用上限|用量上限|(今日|当日|每日|每天|本周|每周|本月|每月|小时).{0,12}(限额|上限|额度|配额)|(限额|额度).{0,30}重置/,
    ],
  },
  {
    cause: 'balance',
    statuses: [402],
    alsoUnder: [400, 403, 429, 500],
    codes: [
      ...['billing_error', 'payment_required'],
      ...['1113', '1309'], // Zhipu
      'exceeded_current_quota_error', // Moonshot
      ...['arrearage', 'allocationquota.freetieronly'], // Qwen
      '30001', // SiliconFlow
      ...['insufficient_user_quota', 'pre_consume_token_quota_failed'], // new-api
    ],
    wording: [
      /(insufficient|not enough|out of|no remaining)[ _](\w+ )?(balance|credit|funds)|more credits/i,
      /(balance|credits?|(user|token) quota) (is |are )?(too low|insufficient|not enough|exhausted|depleted|empty)/i,
      /in good standing|overdue|arrears|payment (is )?required|key limit exceeded/i,
      /free (tier|(allocated )?quota).{0,30}(exhausted|exceeded|used up)|(plan|package|subscription) has expired/i,
      /(余额|额度)(不足|已?用[完尽]|已?耗尽)|欠费|请充值(?!.{0,4}(提升|提高|升级))|预扣费.{0,4}失败|套餐已(到期|过期)/,
    ],
    // `insufficient_quota` is an empty balance at OpenAI, and a limit on tokens per minute at Qwen.
    hints: ['insufficient_quota', 'quota', 'account_quota'],
  },
  {
    cause: 'rate_limit',
    statuses: [429],
    alsoUnder: [403, 500],
    codes: [
      ...['1302', '1303', '1313'], // Zhipu
      ...['throttling.ratequota', 'limit_requests'], // Qwen
    ],
    wording: [
      /rate[ _-]?limit|too many (concurrent )?requests|\b(RPM|TPM|QPS)\b|per[ -](minute|second)\b|concurrency/i,
      /allocated quota exceeded|#token-limit/i,
      /速率限制|频率|并发|限流|过于频繁|请求数限制/,
    ],
    hints: [
      'rate_limit_error',
      'rate_limit_exceeded',
      'rate_limit_reached_error',
      'throttling.allocationquota',
      'rate_limit',
    ],
    looseWording: [/\bHTTP 429\b/],
  },
  {
    cause: 'context',
    statuses: [413],
    alsoUnder: [400, 422, ...FAULT_STATUSES],
    codes: [
      ...['context_length_exceeded', 'exceed_context_size_error', 'model_context_window_exceeded'],
      '1261', // Zhipu
      'prompt_tokens_too_large', // new-api
    ],
    wording: [
      /(exceed\w*|maximum|longer than|too (long|large) for) .{0,40}context[ _](window|length|size|limit)/i,
      /context[ _](window|length|size)[ _](is |was )?(exceed|full)|context overflow/i,
      /(prompt|input)( token)?( length| tokens)? (is )?too long|prompt exceeds max|model token limit/i,
      /range of input length|max_(seq_len|prompt_tokens)/i,
      /(prompt|上下文|输入|提示词).{0,6}(超长|过长)|超[出过].{0,12}上下文|上下文.{0,6}超[出过限]/i,
    ],
    hints: ['context_window_exceeded'],
  },
  {
    cause: 'network',
    statuses: TIMEOUT_STATUSES,
    alsoUnder: [403, 404, 405, ...FAULT_STATUSES],
    codes: [
      ...[HTML_PAGE, 'malformed_response', 'invalid_tool_arguments', 'stream_closed', 'network_error'],
      '1234', // Zhipu
      ...['requesttimeout', 'internalerror.timeout'], // Qwen
    ],
    wording: [/(request|upstream|gateway|connection|stream idle) (timed? ?out)|(请求|连接|上游)超时|网络(错误|异常)/i],
    hints: ['timeout', 'transport'],
    looseWording: [
      /timed? ?out|fetch failed|transport failed|socket|connection (error|reset|refused|closed|lost)|^terminated/i,
      /\bE(CONN[A-Z]+|TIMEDOUT|NOTFOUND|AI_AGAIN|PIPE|(NET|HOST)UNREACH)\b/,
      /stream (ended|closed)|premature close|malformed (SSE|server-sent)|^DeepSeek API (request|stream) .* failed/i,
      /in JSON at position|after JSON|end of JSON input|is not valid JSON|is invalid JSON|contains invalid JSON/,
      /超时|连接(失败|中断|断开)/,
    ],
  },
  {
    cause: 'overload',
    statuses: FAULT_STATUSES,
    alsoUnder: [429],
    codes: [
      ...['overloaded_error', 'insufficient_system_resource', 'empty_response', STOPPED_ON_ERROR],
      ...['1305', '1312'], // Zhipu
      'engine_overloaded_error', // Moonshot
    ],
    wording: [/overloaded|\bbusy\b|(at|over|out of) capacity/i, /过载|繁忙|访问量过大|负载.{0,2}(饱和|过高)/],
    hints: ['server'],
    looseWording: [
      /(internal|server|upstream) error|unavailable|bad gateway|provider (returned|disconnected)|\bHTTP 5\d\d\b/i,
      /no (available|healthy)|(returned|with) no content|try again later/i,
      /内部错误|服务(异常|不可用)|无可用渠道|稍后(再|重)试/,
    ],
  },
  {
    cause: 'credentials',
    statuses: [401, 403],
    alsoUnder: [400],
    codes: [
      ...['missing_credential', 'invalid_credential', 'account_sign_in_required', 'account_token_invalid'],
      ...['invalid_api_key', 'invalidapikey'],
    ],
    wording: [
      /(invalid|incorrect|expired|missing|no) api[ _-]?key|api[ _-]?key (is )?(not valid|invalid|expired)/i,
      /authentication fail|invalid authentication/i,
      /(身份验证|鉴权|认证)失败|无效的?(令牌|密钥)|(令牌|密钥)(无效|已过期)/,
    ],
    hints: ['authentication_error', 'auth'],
  },
]

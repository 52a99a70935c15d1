// What LoopX refuses to publish. test/observer/loopx-agreement.test.ts holds these rules to LoopX's own validator.

const VALUE = String.raw`[^\s\x60'"<>]`
const ASSIGNED = String.raw`["']?\s*[=:]\s*["']?${VALUE}`
const TOP_FOLDERS = 'users|home|volumes|private|tmp|var|etc|opt|srv|mnt|root|data|workspaces?'

const LOCAL_PATHS = [
  String.raw`(?<![:/a-z\d])(?:/(?:${TOP_FOLDERS})/|[a-z]:[\\/]|\\\\[\w.-]+\\)${VALUE}`,
  String.raw`(?:(?<![\w~])~|(?<![\w:])path:)[\\/]${VALUE}`,
  String.raw`(?<![^\s:=])(?:/(?:users|private|tmp)/|~[\\/])`,
  String.raw`\bfile://`,
]

/** Each is matched at the start of a word. */
const CREDENTIAL_WORDS = [
  String.raw`bearer\s+[\w.~+/=-]{16}`,
  `(?:(?:access|api|secret)[_-]?key|[as]k)${ASSIGNED}`,
  `(?:(?:(?:access|refresh)[_-]?)?token|password|secret)${ASSIGNED}{12}`,
  String.raw`[as]k[-_=:][\w=-]{10}`,
  String.raw`[rs]k_(?:live|test)_[a-z\d]{12}`,
  String.raw`gh[oprsu]_[a-z\d]{16,}\b`,
  String.raw`github_pat_\w{20}`,
  String.raw`a[ks]ia[a-z\d]{16}\b`,
  String.raw`xox[abprs]-[a-z\d-]{10}`,
  String.raw`(?:aiza|pypi-)[\w-]{20}`,
  String.raw`npm_[a-z\d]{20}`,
  String.raw`eyj[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}\b`,
]

const UNSAFE_TEXT = new RegExp(
  [
    ...LOCAL_PATHS,
    String.raw`\b(?:${CREDENTIAL_WORDS.join('|')})`,
    String.raw`---\s*begin (?:[a-z]+ )?private key`,
  ].join('|'),
  'i',
)
const UNSAFE_NAME =
  /^(?:(?:access|api|private)key|(?:access|auth|refresh|session)?token|(?:client)?secret|authorization|cookie|credentials?|password|(?:request|response)body)$/
const UNSAFE_LAST_WORD = /^(?:token|secret|password|credentials?)$/

function isSafeKey(key: string): boolean {
  const spaced = key.replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ')
  const words = spaced.match(/[a-z\d]+/gi)?.map((word) => word.toLowerCase()) ?? []
  const named = words[0] === 'raw' || UNSAFE_NAME.test(words.join('')) || UNSAFE_LAST_WORD.test(words.at(-1) ?? '')
  return !named && !UNSAFE_TEXT.test(key)
}

// Every record has the same few keys, and judging one costs more than the rest of an event.
const safeKeys = new Set<string>()
const MAX_SAFE_KEYS = 128

/** False when any key or string of `value`, at any depth, is a local path, looks like a credential, or names one. */
export function isPublicSafe(value: unknown): boolean {
  if (typeof value === 'string') return !UNSAFE_TEXT.test(value)
  if (typeof value !== 'object' || value === null) return true
  if (Array.isArray(value)) return value.every(isPublicSafe)
  for (const key in value) {
    if (!safeKeys.has(key)) {
      if (!isSafeKey(key)) return false
      if (safeKeys.size < MAX_SAFE_KEYS) safeKeys.add(key)
    }
    if (!isPublicSafe((value as Record<string, unknown>)[key])) return false
  }
  return true
}

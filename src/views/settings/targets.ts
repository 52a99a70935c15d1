// Alert targets between the row and the page, which never gets their URLs or secrets.
import { createHmac, randomBytes } from 'node:crypto'
import type { Target } from '../../wire/alerts/target.ts'
import type { Problem, ShownTarget, TargetForm } from '../../wire/settings/wire.ts'

const SECRET_FIELDS = ['url', 'secret', 'token'] as const
/** With a plain hash, the page could test guesses at a secret. */
const NAMING_KEY = randomBytes(32)

function nameOf({ kind, url, secret, token, chatId }: Target): string {
  return createHmac('sha256', NAMING_KEY)
    .update(JSON.stringify([kind, url, secret, token, chatId]))
    .digest('hex')
}

export function showTarget(target: Target): ShownTarget {
  const { kind, secret, token, chatId = '' } = target
  return { savedAs: nameOf(target), kind, url: null, secret: secret ? null : '', token: token ? null : '', chatId }
}

/** Fills in what the form says to keep. A secret stays with its URL and kind, so it cannot be sent anywhere new. */
export function withKeptSecrets(forms: TargetForm[], saved: Target[]): { value: object[]; problems: Problem[] } {
  const problems: Problem[] = []
  const value = forms.map(({ savedAs, ...form }, target) => {
    const source = saved.find((each) => nameOf(each) === savedAs && each.kind === form.kind && form.url === null)
    const fields: Record<string, unknown> = { ...form }
    for (const field of SECRET_FIELDS.filter((each) => form[each] === null)) {
      if (!source) problems.push({ key: 'targets', why: 'retype', target, field })
      fields[field] = source?.[field]
    }
    return Object.fromEntries(Object.entries(fields).filter(([, text]) => text))
  })
  return { value, problems }
}

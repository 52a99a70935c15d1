import type { Problem } from './problem.ts'

export const en = {
  titles: { done: 'done', needs_you: 'needs you', outage: 'held by an outage', test: 'test' },
  goal: (goalId: string, folder: string) => `Goal: ${goalId}, in ${folder}.`,
  outage: (span: string) => `It has been held for ${span}.`,
  question: (text: string) => `Question: ${text}`,
  failure: (text: string) => `Fault: ${text}`,
  folder: (path: string) => `Folder: ${path}`,
  seeReport: 'For the rest, type /loopx-report in its conversation.',
  test: 'This is a test. Alerts about your goals will arrive here.',

  noTargets: 'No alert target is set. Add one in Settings, under LoopX.',
  tested: (accepted: number, total: number) => `Accepted by ${accepted} of ${total}.`,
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

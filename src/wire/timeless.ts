const TIMES = new RegExp(
  [
    String.raw`\d{4}[-/]\d\d[-/]\d\d`,
    String.raw`(?<!\d)\d{1,2}:\d\d(:\d\d([.,]\d{1,9})?)?`,
    // Seconds or milliseconds since 1970.
    String.raw`\b[12]\d{9}(\d{3})?\b`,
    String.raw`\b\d{1,9}(\.\d{1,20})? ?(ms|s|secs?|seconds)\b`,
    String.raw`(?<=(time|duration|duration_ms|elapsed)["']?[=: ] ?["']?)\d{1,9}(\.\d{1,20})?`,
  ].join('|'),
  'gi',
)

/** The text without its dates, clock times and durations, which differ between two runs that did the same. */
export function timeless(text: string): string {
  return text.replace(TIMES, '')
}

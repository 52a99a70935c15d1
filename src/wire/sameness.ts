// When two texts say the same, though they differ in a time, a counter or an address.
import { timeless } from './text.ts'

/** Where an agent writes about its work, and does none. */
const DIARY =
  /(^|[/_.-])(notes?|progress|status|diary|journal|worklog|log|attempts?|tries|retry|counter|count|scratch|blocked|heartbeat)[\d_-]*(\.(md|txt|log))?$/i
const COUNTS_TRIES =
  /(?<![a-z])(attempt|tr(y|ies)|retr(y|ies)|round|iteration|turn|tick|count(er)?|still|blocked|waiting)s?(?![a-z])|尝试|重试|第\s*\d+\s*[次轮]|仍/i
/** A number after one of these tells two pieces of work apart. */
const NAMES_A_PIECE =
  /(?<![a-z])(part|chapter|section|page|item|step|case|test|row|record|batch)[\s_#-]*\d|第\s*\d+\s*[章节页部]/i
const PROSE = /(^|\/)[^./]*$|\.(md|txt|log|rst)$/i
const COMMENT = /^\s*(#|\/\/|\/?\*|--|<!--)/

export const isDiary = (path: string): boolean => DIARY.test(path)

export const withoutNumbers = (text: string): string => text.replace(/\d+/g, '')

/** A line of a file, without a number that only counts. In code or data, and where a line is replaced, most numbers matter. */
export function withoutCounter(line: string, path: string, isAppended: boolean): string {
  const isRemark = PROSE.test(path) || COMMENT.test(line)
  const onlyCounts =
    /^[^\p{L}\d]*\d+[^\p{L}\d]*$/u.test(line) ||
    COUNTS_TRIES.test(line) ||
    (isAppended && isRemark && !NAMES_A_PIECE.test(line))
  return onlyCounts ? withoutNumbers(line) : line
}

/** A check's output without what moves with every edit or run: places in files, addresses and temporary names. */
export function withoutPlaces(output: string): string {
  return timeless(output).replace(
    /(?<=\w):\d+(:\d+)?|\(\d+,\d+\)|\bline \d+|\b0x[\da-f]+|\b[\da-f]{12,}\b|\bpid \d+|\/tmp\/\S+/gi,
    '',
  )
}

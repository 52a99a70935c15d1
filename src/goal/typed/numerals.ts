// Rewrites the numbers that a budget spells out as digits.

const ENGLISH = 'one two three four five six seven eight nine ten eleven twelve'.split(' ')
const DIGITS = '零一二三四五六七八九'
const PLACES: Record<string, number> = { 十: 10, 百: 100, 千: 1e3, 万: 1e4, 亿: 1e8 }
/** Not a weekday's number, nor part of one that is written in digits. */
const CHINESE =
  /(?<![\d.周期拜])[零一二三四五六七八九十][零一二三四五六七八九十百千万亿]*(?![\d零一二三四五六七八九十百千万亿])/g

export function withDigits(text: string): string {
  return text
    .replace(/\bhalf (?:an? )?(?=hour|day|million)/gi, '0.5 ')
    .replace(/\ban? (?=hour|day|minute|million)/gi, '1 ')
    .replace(new RegExp(String.raw`\b(?:${ENGLISH.join('|')})\b`, 'gi'), (word) =>
      String(ENGLISH.indexOf(word.toLowerCase()) + 1),
    )
    .replace(/(\d+)(?: and a half (hours?|days?)| ?(hours?|days?) and a half)/gi, '$1.5 $2$3')
    .replaceAll('两', '二')
    .replaceAll('〇', '零')
    .replace(CHINESE, (numeral) => String(chineseNumber(numeral) ?? numeral))
    .replace(/(\d+)个半(?=小时|钟头)/g, '$1.5')
    .replace(/(\d+)(小时|天)半/g, '$1.5$2')
    .replace(/(?<![\d点])半(?=个?(?:小时|钟头)|天)/g, '0.5')
    .replace(/(\d+)点(\d)(?=个?小时|天)/g, '$1.$2')
}

/** Undefined for digits in a row, as in 七八, which means "seven or eight". */
function chineseNumber(numeral: string): number | undefined {
  if (/[一二三四五六七八九]{2}/.test(numeral)) return undefined
  const parts: number[] = []
  let [digit, lastPlace] = [0, 1]
  for (const character of numeral) {
    const place = PLACES[character]
    if (place) {
      // A place multiplies all that is smaller before it, as 万 does in 一千五百万.
      const smaller = parts.splice(parts.findLastIndex((part) => part >= place) + 1)
      parts.push((smaller.reduce((sum, part) => sum + part, digit) || 1) * place)
      ;[digit, lastPlace] = [0, place]
    } else if (character === '零') lastPlace = 1
    else digit = DIGITS.indexOf(character)
  }
  // A last digit takes the next place down, so 二万五 is 25,000.
  return parts.reduce((sum, part) => sum + part, digit * Math.max(1, lastPlace / 10))
}

// Tokens and money, as the page and the commands write them.
const SYMBOLS = { usd: '$', cny: '¥' }

export function formatTokens(count: number, locale = 'en'): string {
  return new Intl.NumberFormat(locale, { notation: 'compact', maximumSignificantDigits: 3 }).format(count)
}

/** Small sums keep two digits, so that they never read as nothing. */
export function formatMoney(amount: number, currency: keyof typeof SYMBOLS): string {
  const digits =
    amount > 0 && amount < 0.1
      ? { maximumSignificantDigits: 2 }
      : { minimumFractionDigits: 2, maximumFractionDigits: 2 }
  return `${SYMBOLS[currency]}${new Intl.NumberFormat('en', digits).format(amount)}`
}

type Amounts = { [Currency in keyof typeof SYMBOLS]?: number | undefined }

/** The budget's currency, or else the language's. Undefined where no cost is known. */
export function shownCurrency(spend: Amounts, budget: Amounts, locale: string): keyof Amounts | undefined {
  const usual = locale === 'en' ? (['usd', 'cny'] as const) : (['cny', 'usd'] as const)
  return usual.find((each) => budget[each] !== undefined) ?? usual.find((each) => spend[each] !== undefined)
}

import type { LineCounts, ReportedFile } from './report.ts'

export function totalLines(files: readonly Pick<ReportedFile, 'lines'>[]): LineCounts {
  const sum = (side: keyof LineCounts): number => files.reduce((total, { lines }) => total + (lines?.[side] ?? 0), 0)
  return { added: sum('added'), removed: sum('removed') }
}

export const signedLines = ({ added, removed }: LineCounts): string => `+${added} -${removed}`

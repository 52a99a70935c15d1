import type { Language } from '../shared/language.ts'
import type { GoalRecord } from '../shared/report/goal-record.ts'
import { WORDS } from '../shared/report/words.ts'
import { buildReport, type ReportSources } from './build.ts'
import { renderReport } from './render.ts'

export async function reportText(
  record: GoalRecord | undefined,
  language: Language,
  sources: ReportSources,
): Promise<string> {
  const words = WORDS[language]
  return record ? renderReport(await buildReport(record, sources), words) : words.noGoal
}

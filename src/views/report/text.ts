import { buildReport, type ReportSources } from '../../goal/report/build.ts'
import type { Language } from '../../wire/language.ts'
import type { GoalRecord } from '../../wire/report/goal-record.ts'
import { WORDS } from '../../wire/report/words.ts'
import { renderReport } from './render.ts'

export async function reportText(
  record: GoalRecord | undefined,
  language: Language,
  sources: ReportSources,
): Promise<string> {
  const words = WORDS[language]
  return record ? renderReport(await buildReport(record, sources), words) : words.noGoal
}

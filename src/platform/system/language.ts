// The person's language, which only the page knows. It is kept on disk for the hours when no page is open.
import { join } from 'node:path'
import { z } from 'zod'
import { LANGUAGES, type Language, languageOf } from '../../wire/language.ts'
import { stateFolder } from './dsh-home.ts'
import { parseJson, readTextSync, replaceFile } from './files.ts'

const Stored = z.object({ version: z.literal(1), language: z.enum(LANGUAGES) })
const file = (): string => join(stateFolder(), 'language.json')

function storedLanguage(): Language | undefined {
  return parseJson(Stored, readTextSync(file()))?.language
}

/** That of the page that was last used, or else this machine's. */
export function personLanguage(): Language {
  return storedLanguage() ?? languageOf(new Intl.DateTimeFormat().resolvedOptions().locale)
}

export async function notePageLanguage(language: Language): Promise<void> {
  if (language !== storedLanguage()) await replaceFile(file(), JSON.stringify({ version: 1, language }), 0o600)
}

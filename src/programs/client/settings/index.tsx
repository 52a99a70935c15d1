import type { ReactNode } from 'react'
import { SETTINGS_CHANNEL } from '../../../wire/settings/fields.ts'
import { openChannel } from '../channel.ts'
import { addPart, type Page } from '../page.ts'
import type { Form } from './field.tsx'
import { SettingsSection } from './section.tsx'
import { SettingsStore } from './store.ts'
import { css } from './style.ts'
import { en } from './text.en.ts'
import { zh } from './text.zh.ts'

export function addSettingsSection(page: Page): void {
  const store = new SettingsStore(openChannel(page.connection, SETTINGS_CHANNEL))
  const component = ({ t }: Pick<Form, 't'>): ReactNode => <SettingsSection store={store} t={t} />
  const addView = addPart(page, { id: 'loopx-settings', texts: { en, zh }, css })
  // After DSH's own sections.
  addView({ slot: 'settings.section', order: 100, label: 'title', component })
}

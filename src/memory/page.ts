// The panel as a page of its own: read-only, drawn here, and refreshed while it is in view.

import { createHash } from 'node:crypto'
import type { Answer } from '../platform/host/web/routes.ts'
import type { Language } from '../wire/language.ts'
import { DATA_KINDS, describePanel, type EntryList, type LabelledValue, panelCss } from '../wire/memory/panel.ts'
import type { Overview } from '../wire/memory/wire.ts'
import { MEMORY_WORDS } from '../wire/memory/words.ts'

export interface PageOptions {
  language: Language
  /** Anything but `light` or `dark` follows the browser. */
  theme: string | null
  session: string | undefined
  prefix: string
}

const CSS = `${panelCss}
:root {
  color-scheme: light dark; background: light-dark(#fff, #151517); font-family: system-ui, sans-serif;
  --dsw-alias-label-primary: light-dark(#0f1115, #f9fafb); --dsw-alias-label-secondary: light-dark(#50555c, #cfd3d6);
  --dsw-alias-label-tertiary: light-dark(#6b7077, #adb2b8); --dsw-alias-label-caption: #8e939a;
  --dsw-alias-border-l1: #8882; --dsw-alias-border-l2: #8884;
  --dsw-alias-state-success-primary: #22a559; --dsw-alias-state-warn-primary: #e8930c; --dsw-alias-state-error-primary: #e5484d;
}
:root[data-theme=light] { color-scheme: light; }
:root[data-theme=dark] { color-scheme: dark; }
h1 { margin: 0; font-size: 20px; }
nav { display: flex; flex-wrap: wrap; gap: 2px 14px; font-size: 13px; }
a { color: light-dark(#2f5fd0, #7aa7ff); }
`

const SCRIPT = `
let shown = document.querySelector('main').innerHTML
setInterval(async () => {
  if (document.hidden) return
  const response = await fetch(location.href).catch(() => undefined)
  document.querySelector('#offline').hidden = Boolean(response?.ok)
  if (!response?.ok) return
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html').querySelector('main')
  if (fresh.innerHTML === shown) return
  shown = fresh.innerHTML
  document.querySelector('main').replaceWith(fresh)
}, 5000)
`

const hashed = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`
const POLICY = `default-src 'none'; style-src ${hashed(CSS)}; script-src ${hashed(SCRIPT)}; connect-src 'self'; frame-ancestors 'self'`

export function panelPage(overview: Overview, { language, theme, session, prefix }: PageOptions): Answer {
  const t = MEMORY_WORDS[language]
  const { alerts, stillSent, prompt, notes, recall, captured, health } = describePanel(overview, t)
  const links = DATA_KINDS.filter((kind) => kind !== 'session' || session).map((kind) => {
    const query = kind === 'session' ? `?${new URLSearchParams({ id: session ?? '' })}` : ''
    return `<a href="${text(`${prefix}/data/${kind}${query}`)}">${kind}</a>`
  })
  const body = `<!doctype html>
<html lang="${t.htmlLang}" data-theme="${theme === 'light' || theme === 'dark' ? theme : 'auto'}">
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${t.tab}</title><style>${CSS}</style>
<main class="loopx-mem"><h1>${t.tab}</h1><p id="offline" class="loopx-mem-alert" hidden>${t.offline}</p>
${[...alerts, ...(stillSent ? [stillSent] : [])].map((alert) => `<p class="loopx-mem-alert">${text(alert)}</p>`).join('')}
${list(notes)}${promptSection(t.promptText, prompt)}${valueList(t.recall, recall)}${valueList(t.health, health)}${list(captured)}
${section(t.data, `<nav><a href="${text(prefix)}/status.json">status.json</a>${links.join('')}</nav>`)}
</main><script>${SCRIPT}</script>`
  return { status: 200, type: 'text/html', body, policy: POLICY }
}

function text(value: string): string {
  return value.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`)
}

function section(title: string, html: string): string {
  return `<section><h2>${text(title)}</h2>${html}</section>`
}

function promptSection(title: string, prompt: string): string {
  return prompt && section(title, `<pre>${text(prompt)}</pre>`)
}

function list(of: EntryList | undefined): string {
  if (!of) return ''
  const items = of.entries.map(
    (entry) =>
      `<li><div><p class="loopx-mem-text">${text(entry.text)}</p><small>${text([entry.about, entry.standing?.value].filter(Boolean).join(' · '))}</small></div></li>`,
  )
  const html = items.length > 0 ? `<ul>${items.join('')}</ul>` : `<p class="loopx-mem-empty">${text(of.empty)}</p>`
  return section(of.title, html)
}

function valueList(title: string, all: readonly LabelledValue[]): string {
  const rows = all.map(
    ({ label, value, tone }) => `<dt>${text(label)}</dt><dd${tone ? ` data-tone="${tone}"` : ''}>${text(value)}</dd>`,
  )
  return rows.length > 0 ? section(title, `<dl>${rows.join('')}</dl>`) : ''
}

import { panelCss } from '../../../wire/memory/style.ts'
import { en } from '../../../wire/memory/text.en.ts'
import { zh } from '../../../wire/memory/text.zh.ts'
import { addView, type Page } from '../page.ts'
import { MemoryTab } from './memory-tab.tsx'

const css = `${panelCss}
.loopx-mem button {
  flex: none; height: 28px; padding: 0 10px; border: none; border-radius: 999px; corner-shape: round;
  background: none; color: var(--dsw-alias-label-tertiary); font: inherit; font-size: 13px; cursor: pointer;
}
.loopx-mem section > button, .loopx-mem-alert button { margin: 6px 0 0 5px; color: var(--dsw-alias-state-business-primary); }
.loopx-mem button:hover { background: var(--dsw-alias-interactive-bg-hover); }
.loopx-mem button[data-danger], .loopx-mem small[role=alert] { color: var(--dsw-alias-state-error-primary); }
.loopx-mem button:disabled, .loopx-mem button[aria-disabled=true] { background: none; opacity: .4; cursor: default; }
.loopx-mem :focus-visible { outline: 2px solid var(--dsw-alias-state-business-primary); outline-offset: -1px; }
.loopx-mem li { flex-wrap: wrap; justify-content: end; }
.loopx-mem li > div { flex-basis: 220px; }
.loopx-mem li[data-context] .loopx-mem-text { color: var(--dsw-alias-label-tertiary); }
.loopx-mem small [data-tone] { margin-left: 10px; white-space: nowrap; }
.loopx-mem section > small { margin: 6px 0 0 15px; }
.loopx-mem mark {
  border-radius: 3px; color: inherit;
  background: color-mix(in srgb, var(--dsw-alias-state-warn-primary) 30%, transparent);
}
.loopx-mem-alert button { margin-left: -10px; display: block; }
.loopx-mem form { display: flex; flex: 1; flex-wrap: wrap; align-items: center; gap: 6px 4px; }
.loopx-mem section > form { margin-bottom: 10px; }
.loopx-mem form label { display: flex; flex: 1; align-items: center; gap: 8px; font-size: 13px; color: var(--dsw-alias-label-secondary); }
.loopx-mem form small { flex-basis: 100%; }
.loopx-mem form button[type=submit] { color: var(--dsw-alias-state-business-primary); }
.loopx-mem textarea, .loopx-mem select {
  box-sizing: border-box; border: 1px solid var(--dsw-alias-border-l3); border-radius: 8px;
  background: none; color: var(--dsw-alias-label-primary); font: inherit;
}
.loopx-mem textarea { width: 100%; padding: 6px 10px; resize: vertical; }
.loopx-mem select { height: 28px; padding: 0 4px; }
.loopx-mem option { background: Canvas; color: CanvasText; }
.loopx-mem section > header { display: flex; align-items: baseline; justify-content: space-between; }
.loopx-mem section > header button { color: var(--dsw-alias-state-business-primary); }
.loopx-mem-search { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 14px; }
.loopx-mem-search > input {
  box-sizing: border-box; flex: 1 1 200px; min-width: 0; height: 36px; padding: 0 14px;
  border: 1px solid var(--dsw-alias-border-l3); border-radius: 12px; background: none; color: inherit; font: inherit;
}
.loopx-mem-search > input::placeholder { color: var(--dsw-alias-label-tertiary); }
.loopx-mem-search label {
  display: flex; align-items: center; gap: 6px; color: var(--dsw-alias-label-secondary); font-size: 13px; cursor: pointer;
}
.loopx-mem-search label input { margin: 0; accent-color: var(--dsw-alias-state-business-primary); }
`

export function addMemoryTab(page: Page): void {
  addView(page, {
    id: 'loopx-memory',
    slot: 'conversation.view',
    // DSH's own Chat is 0, and Trajectory 10.
    order: 30,
    label: 'tab',
    texts: { en, zh },
    css,
    component: MemoryTab,
  })
}

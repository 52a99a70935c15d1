// It builds on the GoalBar's classes. Every colour but an image's backdrop is one of DSH's theme variables.
export const css = `
.loopx-goals-button {
  position: relative; justify-content: center; gap: 8px; width: 36px; height: 36px; padding: 0;
  border-radius: 12px; color: var(--dsw-alias-label-primary); font-size: 14px;
}
.loopx-goals-button[data-wide=true] { flex: 1; justify-content: start; width: 100%; height: 38px; padding: 0 10px 0 6px; }
.loopx-goals-button svg { width: 16px; height: 16px; stroke-width: 1; }
.loopx-goals-button:focus-visible { outline: 2px solid var(--dsw-alias-state-business-primary); outline-offset: -2px; }
.loopx-goals-button b {
  position: absolute; top: 0; right: 0; box-sizing: border-box; min-width: 16px; padding: 0 4px; border-radius: 8px; corner-shape: round;
  background: var(--dsw-alias-state-error-primary); color: white; font-size: 11px; font-weight: 600; line-height: 16px; text-align: center;
}
.loopx-goals-button[data-wide=true] b { position: static; margin-left: auto; }
.loopx-badge { display: block; margin: auto; }

.loopx-goals, .loopx-tab {
  box-sizing: border-box; color: var(--dsw-alias-label-secondary);
  font-size: 13px; line-height: 20px; font-variant-numeric: tabular-nums; overflow-wrap: anywhere;
}
:is(.loopx-goals, .loopx-tab) :is(h2, h3, p, ul, figure, pre) { margin: 0; padding: 0; list-style: none; }
:is(.loopx-goals, .loopx-tab) h2 { color: var(--dsw-alias-label-primary); font-size: 16px; font-weight: 500; line-height: 24px; }
:is(.loopx-goals, .loopx-tab) h3 { font-size: 13px; font-weight: 600; }

.loopx-goals {
  container-type: inline-size; width: min(780px, 100vw - 16px); max-width: none; max-height: calc(100dvh - 48px); margin: auto; padding: 0;
  border: 1px solid var(--dsw-alias-border-l2); border-radius: 20px; background: var(--dsw-alias-bg-layer-2, Canvas); white-space: normal;
}
.loopx-goals[open] { display: flex; flex-direction: column; }
.loopx-goals::backdrop { background: var(--dsw-alias-bg-mask-1); }
.loopx-goals > header { display: flex; align-items: center; justify-content: space-between; padding: 16px 14px 2px 22px; }
.loopx-goals.loopx-goals > :is(p, footer) { padding: 12px 22px 16px; font-size: 12px; }
.loopx-goals.loopx-goals > ul { padding: 0 22px; overflow-y: auto; }
.loopx-goals li > h3 { padding: 12px 0 4px; color: var(--dsw-alias-label-tertiary); }
.loopx-item { display: flex; align-items: start; gap: 4px; padding: 8px 0; border-top: 1px solid var(--dsw-alias-border-l1); }
.loopx-item > .loopx-dot { margin: 10px 8px 0 0; }
.loopx-item > div { flex: 1; min-width: 0; }
.loopx-item > .loopx-progress { height: 28px; }
.loopx-item > .loopx-progress:last-child { margin-right: 76px; }
.loopx-item > .loopx-action { justify-content: center; width: 72px; }
.loopx-item p { font-size: 12px; }
.loopx-link {
  display: block; max-width: 100%; height: 28px; padding: 0; overflow: hidden; border: none; background: none; cursor: pointer;
  color: var(--dsw-alias-label-primary); font: inherit; font-size: 14px; text-align: start; text-overflow: ellipsis; white-space: nowrap;
}
.loopx-link:hover { text-decoration: underline; }
.loopx-facts { display: flex; flex-wrap: wrap; column-gap: 10px; color: var(--dsw-alias-label-tertiary); word-break: keep-all; }
@container (max-width: 480px) {
  .loopx-item { flex-wrap: wrap; }
  .loopx-item > div { flex-basis: calc(100% - 24px); }
  .loopx-item > .loopx-progress { margin: 0 auto 0 14px; }
}

.loopx-tab {
  display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 22px;
  width: 100%; max-width: 780px; margin: 0 auto; padding: 20px 16px;
}
.loopx-tab :is(header, section, section > [role=status]) { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; }
.loopx-tab.loopx-chooser { gap: 4px; padding-bottom: 0; }
.loopx-subpage { padding: 0 6px; overflow-y: auto; }
.loopx-subpage > .loopx-tab { padding-top: 12px; }
.loopx-tools { padding: 8px 22px 4px; }
.loopx-tools > span { color: var(--dsw-alias-label-tertiary); font-size: 12px; text-align: end; }
.loopx-tools > p { flex-basis: 100%; color: var(--dsw-alias-label-primary); }
.loopx-item .loopx-form { margin-top: 6px; font-size: 12px; }
.loopx-item .loopx-verbatim { max-height: 24vh; }
.loopx-tab.loopx-goal-form { gap: 12px; }
.loopx-field { display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; }
.loopx-field label { color: var(--dsw-alias-label-primary); }
.loopx-field textarea {
  box-sizing: border-box; padding: 6px 10px; resize: vertical;
  border: 1px solid var(--dsw-alias-border-l3); border-radius: 8px; background: none; color: var(--dsw-alias-label-primary); font: inherit;
}
.loopx-tab :is(ul, [role=status]):empty { display: contents; }
.loopx-tab h2 .loopx-dot { display: inline-block; margin: 0 10px 2px 0; }
.loopx-tab small { display: block; color: var(--dsw-alias-label-tertiary); font-size: 12px; line-height: 18px; }
.loopx-tab .loopx-form > small { flex-basis: 100%; }
.loopx-tab :is(code, pre) { font: 12px/19px ui-monospace, monospace; }
.loopx-tab section > .loopx-button { justify-self: start; }
:is(.loopx-goals, .loopx-tab) .loopx-button[data-danger] { color: var(--dsw-alias-state-error-primary); }
.loopx-tab .loopx-timeline { max-height: 320px; font-size: 12px; }
.loopx-objective { max-height: 132px; overflow-y: auto; color: var(--dsw-alias-label-primary); font-size: 14px; white-space: pre-wrap; }
.loopx-objective[data-in-brief=true] { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.loopx-box, .loopx-verbatim { border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px; color: var(--dsw-alias-label-primary); }
.loopx-box > li { display: flex; align-items: baseline; gap: 10px; padding: 7px 14px; }
.loopx-box > li + li { border-top: 1px solid var(--dsw-alias-border-l1); }
.loopx-box > li > :is(div, details, code) { flex: 1; min-width: 0; }
.loopx-box summary { cursor: pointer; }
.loopx-tab .loopx-box > li > div { display: grid; grid-template-columns: minmax(0, 1fr); gap: 2px; }
.loopx-tab summary { cursor: pointer; }
/* The message box and the GoalBar lie over the tab's end, and a file's name over its start. */
.loopx-tab :is(summary, button, input, select) { scroll-margin-block: 48px min(340px, 50vh); }
.loopx-finding strong { font-weight: 500; }
.loopx-finding p { color: var(--dsw-alias-label-secondary); }
.loopx-finding summary, .loopx-tab .loopx-jump { color: var(--dsw-alias-state-business-primary); }
.loopx-tab .loopx-jump { justify-self: start; height: auto; font-size: inherit; }
.loopx-why summary { width: fit-content; color: var(--dsw-alias-state-business-primary); font-size: 12px; cursor: pointer; }
.loopx-bar > .loopx-why { margin: -4px 12px 8px 36px; }
.loopx-why .loopx-failure { max-height: 40vh; overflow-y: auto; overflow-wrap: anywhere; }
.loopx-why :is(p, blockquote) { margin: 4px 0; }
.loopx-why .loopx-verbatim { max-height: 24vh; }
.loopx-run { display: grid; grid-template-columns: minmax(0, 1fr); justify-items: stretch; gap: 6px; margin: 4px 0; }
.loopx-tab .loopx-said { margin: 0; padding-left: 12px; border-left: 2px solid var(--dsw-alias-border-l3); }
.loopx-said p { max-height: 200px; overflow-y: auto; color: var(--dsw-alias-label-primary); white-space: pre-wrap; }
.loopx-verbatim { max-height: 320px; margin: 0; overflow: auto; }
.loopx-box details > .loopx-verbatim { margin: 6px 0 4px; }
.loopx-verbatim.loopx-verbatim pre { margin: 0; padding: 8px 14px; font: 12px/19px ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }

.loopx-tab :is([data-sign='+'], [data-side=after]) { --loopx-tint: var(--dsw-alias-state-success-primary); }
.loopx-tab :is([data-sign='-'], [data-side=before]) { --loopx-tint: var(--dsw-alias-state-error-primary); }
.loopx-files > li { padding: 0; }
.loopx-files summary { display: flex; align-items: baseline; gap: 8px; padding: 7px 14px; border-radius: 12px; }
.loopx-files summary::before { content: '›' / ''; flex: none; width: 8px; color: var(--dsw-alias-label-tertiary); text-align: center; }
.loopx-files [open] > summary { position: sticky; top: 0; z-index: 1; background: var(--dsw-alias-bg-base, Canvas); }
.loopx-files [open] > summary::before { rotate: 90deg; }
.loopx-files details > :is(small, p) { padding: 0 14px 8px; }
.loopx-file { display: flex; flex: 1; flex-wrap: wrap; align-items: baseline; gap: 0 8px; min-width: 0; }
.loopx-file > small { margin-left: auto; }
.loopx-file [data-sign] { color: color-mix(in srgb, var(--loopx-tint) 70%, var(--dsw-alias-label-primary)); }
.loopx-file mark {
  padding: 0 6px; border-radius: 6px; color: inherit; font-size: 11px; line-height: 18px;
  background: color-mix(in srgb, var(--dsw-alias-state-warn-primary) 24%, transparent);
}
.loopx-file mark[data-finding] { background: color-mix(in srgb, var(--dsw-alias-state-error-primary) 20%, transparent); }
.loopx-diff { container-type: inline-size; border-top: 1px solid var(--dsw-alias-border-l1); color: var(--dsw-alias-label-primary); }
.loopx-finding .loopx-diff { margin: 6px 0 4px; overflow: hidden; border: 1px solid var(--dsw-alias-border-l2); border-radius: 8px; }
.loopx-diff > :is(small, div) { padding: 6px 14px; }
.loopx-diff > div:empty { padding: 4px; }
.loopx-diff table { width: 100%; border-collapse: collapse; font: 12px/19px ui-monospace, monospace; tab-size: 4; }
.loopx-diff td { padding: 0 0 0 8px; color: var(--dsw-alias-label-tertiary); vertical-align: top; white-space: nowrap; user-select: none; }
.loopx-diff td[colspan] { padding: 2px 14px; background: var(--dsw-alias-interactive-bg-hover); }
.loopx-diff [data-sign] td { text-align: end; }
.loopx-diff [data-sign] td:last-child { width: 100%; padding-right: 8px; color: inherit; text-align: start; white-space: pre-wrap; user-select: text; }
.loopx-diff tr:is([data-sign='+'], [data-sign='-']) { background: color-mix(in srgb, var(--loopx-tint) 13%, transparent); }
.loopx-diff :is(ins, del) { border-radius: 2px; background: color-mix(in srgb, var(--loopx-tint) 32%, transparent); text-decoration: none; }
.loopx-sides { display: flex; flex-wrap: wrap; gap: 6px 14px; }
.loopx-sides > div { flex: 1 1 200px; min-width: 0; }
/* It takes no pointer, since "Open image in new tab" would make an SVG a page, whose scripts run. */
.loopx-sides img {
  box-sizing: border-box; min-width: 32px; max-width: 100%; max-height: 360px; margin-top: 4px; object-fit: contain; pointer-events: none;
  border: 1px solid var(--loopx-tint); background: repeating-conic-gradient(#ccc 0 25%, white 0 50%) 0 0 / 12px 12px;
}
@container (max-width: 480px) {
  .loopx-diff [data-sign] td { padding-left: 4px; }
  .loopx-diff tr:not([data-sign='-']) td:first-child:not([colspan]), .loopx-diff [data-sign='-'] td:nth-child(2) { display: none; }
}
@media (forced-colors: active) { .loopx-diff :is(ins, del) { text-decoration: revert; } }
`

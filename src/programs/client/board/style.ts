// It builds on the GoalBar's classes. Every colour is one of DSH's theme variables.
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
.loopx-earlier { padding: 6px; overflow-y: auto; }
.loopx-earlier > button { margin-left: 16px; }
.loopx-tab :is(ul, [role=status]):empty { display: contents; }
.loopx-tab h2 .loopx-dot { display: inline-block; margin: 0 10px 2px 0; }
.loopx-tab small { display: block; color: var(--dsw-alias-label-tertiary); font-size: 12px; line-height: 18px; }
.loopx-tab .loopx-form > small { flex-basis: 100%; }
.loopx-tab :is(code, pre) { font: 12px/19px ui-monospace, monospace; }
.loopx-tab section > .loopx-button { justify-self: start; }
.loopx-tab .loopx-button[data-danger] { color: var(--dsw-alias-state-error-primary); }
.loopx-tab .loopx-timeline { max-height: 320px; font-size: 12px; }
.loopx-objective { max-height: 132px; overflow-y: auto; color: var(--dsw-alias-label-primary); font-size: 14px; white-space: pre-wrap; }
.loopx-box, .loopx-verbatim { border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px; color: var(--dsw-alias-label-primary); }
.loopx-box > li { display: flex; align-items: baseline; gap: 10px; padding: 7px 14px; }
.loopx-box > li + li { border-top: 1px solid var(--dsw-alias-border-l1); }
.loopx-box > li > :is(div, details, code) { flex: 1; min-width: 0; }
.loopx-box summary { cursor: pointer; }
.loopx-box summary small { float: right; margin-left: 10px; }
.loopx-tab .loopx-box > li > div { display: grid; grid-template-columns: minmax(0, 1fr); gap: 2px; }
.loopx-tab summary { cursor: pointer; }
.loopx-finding strong { font-weight: 500; }
.loopx-finding p { color: var(--dsw-alias-label-secondary); }
.loopx-finding summary, .loopx-tab .loopx-jump { color: var(--dsw-alias-state-business-primary); }
.loopx-tab .loopx-jump { justify-self: start; height: auto; font-size: inherit; }
.loopx-run { display: grid; grid-template-columns: minmax(0, 1fr); justify-items: stretch; gap: 6px; margin: 4px 0; }
.loopx-tab .loopx-said { margin: 0; padding-left: 12px; border-left: 2px solid var(--dsw-alias-border-l3); }
.loopx-said p { max-height: 200px; overflow-y: auto; color: var(--dsw-alias-label-primary); white-space: pre-wrap; }
.loopx-verbatim { max-height: 320px; overflow: auto; }
.loopx-box details > .loopx-verbatim { margin: 6px 0 4px; }
.loopx-tab .loopx-verbatim pre { padding: 8px 0; white-space: pre-wrap; }
.loopx-tab .loopx-verbatim pre:not(:has(span)), .loopx-verbatim span { display: block; padding-inline: 14px; }
.loopx-verbatim [data-sign='+'] { background: color-mix(in srgb, var(--dsw-alias-state-success-primary) 14%, transparent); }
.loopx-verbatim [data-sign='-'] { background: color-mix(in srgb, var(--dsw-alias-state-error-primary) 14%, transparent); }
.loopx-verbatim [data-sign='@'] { color: var(--dsw-alias-label-tertiary); }
`

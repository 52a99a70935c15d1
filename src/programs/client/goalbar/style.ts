// Sizes follow DSH's own goal bar, and every colour is one of its theme variables.
export const css = `
.loopx-bar {
  box-sizing: border-box;
  container-type: inline-size;
  flex: none;
  width: calc(100% - 2 * var(--dsh-composer-side-clearance, 16px) - 4 * var(--dsh-composer-dock-inset, 8px));
  max-width: calc(var(--dsh-composer-card-max-width, 780px) - 4 * var(--dsh-composer-dock-inset, 8px));
  margin: 0 auto;
  border: 1px solid var(--dsw-alias-border-l1);
  border-radius: 12px;
  background: var(--dsw-specific-tip);
  color: var(--dsw-alias-label-secondary);
  font-size: 13px;
  line-height: 20px;
  font-variant-numeric: tabular-nums;
}
.loopx-line { display: flex; align-items: center; gap: 4px; min-height: 34px; padding: 0 5px 0 15px; }
.loopx-dot { flex: none; width: 8px; height: 8px; border-radius: 50%; background: var(--dsw-alias-label-caption); }
.loopx-dot, .loopx-button { corner-shape: round; }
.loopx-dot[data-tone=moving] { background: var(--dsw-alias-state-business-primary); }
.loopx-dot[data-tone=waiting] { background: var(--dsw-alias-state-warn-primary); }
.loopx-dot[data-tone=needs] { background: var(--dsw-alias-state-error-primary); }
.loopx-dot[data-tone=done] { background: var(--dsw-alias-state-success-primary); }
.loopx-words { display: flex; flex: 1; flex-wrap: wrap; column-gap: 10px; min-width: 0; padding: 7px 0 7px 9px; }
.loopx-state { color: var(--dsw-alias-label-primary); font-weight: 500; word-break: keep-all; }
.loopx-goal { flex: 1 1 120px; min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.loopx-detail, .loopx-button { white-space: nowrap; }
.loopx-countdown, .loopx-spend, .loopx-totals { word-break: keep-all; }
.loopx-spend, .loopx-goal, .loopx-timeline time, .loopx-timeline .loopx-countdown { color: var(--dsw-alias-label-tertiary); }
.loopx-progress { display: flex; flex: none; align-items: center; gap: 8px; padding: 0 6px; }
.loopx-track { width: 72px; height: 4px; border-radius: 2px; overflow: hidden; background: var(--dsw-alias-border-l3); }
.loopx-track > span { display: block; height: 100%; background: var(--dsw-alias-state-business-primary); }
[data-state=done] > * > .loopx-progress > .loopx-track > span { background: var(--dsw-alias-state-success-primary); }
.loopx-button {
  display: inline-flex; flex: none; align-items: center; gap: 4px; height: 28px; padding: 0 7px;
  border: none; border-radius: 999px; background: none; color: inherit; font: inherit; cursor: pointer;
}
.loopx-button:hover { background: var(--dsw-alias-interactive-bg-hover); }
.loopx-button[aria-disabled=true] { background: none; opacity: .4; cursor: default; }
.loopx-button svg {
  width: 14px; height: 14px; fill: none;
  stroke: currentColor; stroke-width: 1.3; stroke-linecap: round; stroke-linejoin: round;
}
:is(.loopx-bar, .loopx-goals, .loopx-tab) :focus-visible { outline: 2px solid var(--dsw-alias-state-business-primary); outline-offset: -1px; }
:is(.loopx-bar, .loopx-goals, .loopx-tab) .loopx-form:focus-visible { outline-offset: 3px; }
.loopx-toggle { color: var(--dsw-alias-label-tertiary); }
.loopx-toggle[aria-expanded=true] svg { transform: rotate(180deg); }
.loopx-note { margin: -4px 0 0; padding: 0 12px 8px 36px; font-size: 12px; }
.loopx-notice { display: flex; align-items: center; padding: 0 5px 4px 36px; }
.loopx-notice > span { flex: 1; color: var(--dsw-alias-state-error-primary); }
.loopx-asking { margin: 0 12px 10px 36px; }
.loopx-asking blockquote {
  max-height: min(120px, 20vh); margin: 0; overflow-y: auto; overflow-wrap: anywhere; white-space: pre-wrap;
  color: var(--dsw-alias-label-primary);
}
.loopx-asking > form { margin-top: 8px; }
.loopx-form { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; }
.loopx-form > span { flex: 1 1 180px; }
:is(.loopx-form, .loopx-chooser, .loopx-field) :is(input, select) {
  box-sizing: border-box; flex: 1 1 180px; min-width: 0; height: 28px; padding: 0 10px;
  border: 1px solid var(--dsw-alias-border-l3); border-radius: 8px; background: none; color: var(--dsw-alias-label-primary); font: inherit;
}
:is(.loopx-form, .loopx-field) option { background: Canvas; color: CanvasText; }
:is(.loopx-form, .loopx-field) input::placeholder { color: var(--dsw-alias-label-tertiary); }
.loopx-form .loopx-button { padding: 0 12px; box-shadow: inset 0 0 0 1px var(--dsw-alias-border-l3); color: var(--dsw-alias-label-primary); }
.loopx-lines { overflow-wrap: anywhere; white-space: pre-line; }
.loopx-problem { flex-basis: 100%; margin: 0; color: var(--dsw-alias-state-error-primary); font-size: 12px; overflow-wrap: anywhere; }
.loopx-details { display: grid; gap: 6px; padding: 8px 15px; border-top: 1px solid var(--dsw-alias-border-l1); font-size: 12px; }
.loopx-totals { display: flex; flex-wrap: wrap; column-gap: 14px; margin: 0; }
.loopx-totals strong { color: var(--dsw-alias-label-primary); font-weight: 500; }
.loopx-timeline { max-height: min(176px, 25vh); margin: 0; padding: 0; overflow-y: auto; list-style: none; }
.loopx-timeline li { display: flex; align-items: center; gap: 10px; min-height: 22px; }
.loopx-timeline time { flex: none; }
.loopx-timeline .loopx-dot { width: 6px; height: 6px; }
.loopx-notify { display: flex; align-items: center; justify-self: start; gap: 8px; cursor: pointer; }
.loopx-notify input { flex: none; margin: 0; accent-color: var(--dsw-alias-state-business-primary); }
/* Newer hosts raise their bars with a shadow instead of tinting them. */
@container style(--dsw-elevation-panel) {
  .loopx-bar {
    border-color: transparent;
    background: var(--dsw-specific-menu);
    backdrop-filter: var(--dsw-menu-backdrop-filter);
    box-shadow: var(--dsw-elevation-panel);
    --dsw-elevation-stroke-color: var(--dsw-alias-border-l1);
  }
}
@container (max-width: 480px) {
  .loopx-line { flex-wrap: wrap; }
  .loopx-line > .loopx-dot { align-self: start; margin-top: 13px; }
  .loopx-words { flex-basis: calc(100% - 24px); padding-bottom: 0; }
  .loopx-line > .loopx-progress { margin: 0 auto 0 15px; }
  .loopx-track { width: 40px; }
  .loopx-note { margin-top: 0; }
}
@media (forced-colors: active) {
  .loopx-dot, .loopx-track > span { forced-color-adjust: none; }
}
`

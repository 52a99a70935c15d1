export const css = `
.loopx-set { display: grid; grid-template-columns: minmax(0, 1fr); gap: 20px; color: var(--dsw-alias-label-primary); font-size: 14px; line-height: 22px; }
.loopx-set h2 { margin: 0; font-size: 18px; font-weight: 600; }
.loopx-set h3 { margin: 0; color: var(--dsw-alias-label-secondary); font-size: 13px; font-weight: 600; }
.loopx-set p { margin: 6px 0 0; color: var(--dsw-alias-label-tertiary); font-size: 13px; line-height: 20px; }
.loopx-set small { display: block; color: var(--dsw-alias-label-tertiary); font-size: 12px; line-height: 18px; overflow-wrap: anywhere; }
.loopx-set p[role=alert], .loopx-set small[data-bad], .loopx-set [data-tone=bad] { color: var(--dsw-alias-state-error-primary); }
.loopx-set [data-locked], .loopx-set [data-tone=good] { color: var(--dsw-alias-label-secondary); }
.loopx-set [data-tone]::before {
  content: ''; display: inline-block; width: 7px; height: 7px; margin: 0 7px 1px 0;
  border-radius: 50%; corner-shape: round; background: currentColor;
}
.loopx-set [data-tone=good]::before { background: var(--dsw-alias-state-success-primary); }
.loopx-set-field, .loopx-set-targets { padding: 12px 0; border-bottom: 1px solid var(--dsw-alias-border-l2); }
.loopx-set-field { display: flex; flex-wrap: wrap; align-items: center; gap: 0 24px; }
.loopx-set-field > :first-child { flex: 999 1 200px; min-width: 0; }
.loopx-set-field > input, .loopx-set-field > select { flex: 1 1 200px; width: 200px; margin: 4px 0; }
.loopx-set-models { flex-basis: 100%; min-width: 0; margin-top: 6px; }
.loopx-set-models select { flex: 1 1 200px; }
.loopx-set-notes { flex-basis: 100%; }
.loopx-set-notes small { margin-top: 4px; }
.loopx-set input, .loopx-set select, .loopx-set button {
  box-sizing: border-box; min-width: 0; height: 34px; padding: 0 12px; border: 1px solid var(--dsw-alias-border-l3);
  border-radius: 8px; background: var(--dsw-alias-bg-layer-3); color: inherit; font: inherit; font-size: 13px; text-overflow: ellipsis;
}
.loopx-set select { padding: 0 8px; }
.loopx-set input::placeholder { color: var(--dsw-alias-label-tertiary); }
.loopx-set input[aria-invalid=true] { border-color: var(--dsw-alias-state-error-primary); }
.loopx-set :is(input, select):disabled { background: var(--dsw-alias-interactive-bg-hover); color: var(--dsw-alias-label-secondary); }
.loopx-set :focus-visible { outline: 2px solid var(--dsw-alias-state-business-primary); outline-offset: -1px; }
.loopx-set :is(input, select, button) { scroll-margin: 80px; }
.loopx-set button { flex: none; background: none; cursor: pointer; }
.loopx-set button:hover { background: var(--dsw-alias-interactive-bg-hover); }
.loopx-set button[data-quiet] { padding: 0 8px; border: none; color: var(--dsw-alias-label-secondary); }
.loopx-set button[type=submit] { border: none; background: var(--dsw-alias-label-primary); color: var(--dsw-alias-bg-layer-3); }
.loopx-set button:disabled, .loopx-set button[aria-disabled=true] { opacity: .4; cursor: default; }
.loopx-set button[role=switch] {
  width: 36px; height: 20px; padding: 2px; border: none; border-radius: 10px; corner-shape: round;
  background: var(--dsw-alias-label-caption); outline-offset: 2px;
}
.loopx-set button[role=switch]::before {
  content: ''; display: block; width: 16px; height: 16px; border-radius: 50%; corner-shape: round; background: var(--dsw-alias-bg-layer-3);
}
.loopx-set button[aria-checked=true] { background: var(--dsw-alias-label-primary); }
.loopx-set button[aria-checked=true]::before { margin-left: auto; }
@media (forced-colors: active) { .loopx-set button[role=switch], .loopx-set button[role=switch]::before { outline: 1px solid; } }
.loopx-set-targets { padding-top: 4px; }
.loopx-set-targets > .loopx-set-actions { margin-top: 10px; }
.loopx-set-actions { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
.loopx-set fieldset { min-width: 0; margin: 10px 0 0; padding: 12px; border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px; }
.loopx-set fieldset > .loopx-set-actions { justify-content: space-between; }
.loopx-set fieldset > small[data-tone] { margin-top: 8px; }
.loopx-set-part { display: flex; flex-wrap: wrap; gap: 2px 4px; margin-top: 8px; }
.loopx-set-part label { flex-basis: 100%; color: var(--dsw-alias-label-secondary); font-size: 12px; line-height: 18px; }
.loopx-set-part input { flex: 1; width: 0; }
.loopx-set-part small { flex-basis: 100%; }
.loopx-set footer {
  position: sticky; bottom: -24px; justify-content: end; margin: -21px 0 -24px; padding: 12px 0;
  border-top: 1px solid var(--dsw-alias-border-l2); background: var(--dsw-alias-bg-layer-2);
}
.loopx-set footer > div { flex: 1 1 120px; }
/* DSH's dialog keeps its list of sections at the side, which leaves a phone no room for a form. */
@media (max-width: 600px) {
  [role=dialog]:has(.loopx-set) { flex-direction: column; }
  [role=dialog]:has(.loopx-set) > nav { width: auto; }
  [role=dialog]:has(.loopx-set) > nav > :last-child { flex-direction: row; overflow-x: auto; }
  [role=dialog]:has(.loopx-set) > nav button { flex: none; }
  [role=dialog]:has(.loopx-set) > div { min-height: 0; }
}
`
